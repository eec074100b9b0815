import type { Repeat } from "./fold-repeats";

export const TIMELINE_FILTERS = { all: "All", failures: "Failures", messages: "Messages", people: "People" };
export type TimelineFilter = keyof typeof TIMELINE_FILTERS;

/** Which part of a timeline is shown. It lives in the address, so that it can be linked to and outlasts a refresh. */
export interface TimelineQuery {
  show: TimelineFilter;
  /** The id of the newest entry to show, and whether to show it open and uncut. */
  from?: string;
  open?: boolean;
  /** A finding's id: only the events that it cites. */
  evidence?: string;
}

export interface TimelinePage {
  repeats: Repeat[];
  /** The `from` of the next page. */
  older: string | null;
}

export type SearchParams = Record<string, string | string[] | undefined>;

/** A parameter that was given once, and that the database can take. */
export const param = (value: SearchParams[string]) =>
  typeof value === "string" && value !== "" && !value.includes("\0") ? value : undefined;

export function readTimelineQuery(given: SearchParams): TimelineQuery {
  const show = (Object.keys(TIMELINE_FILTERS) as TimelineFilter[]).find((name) => name === given.show) ?? "all";
  const event = param(given.event);
  return { show, from: event ?? param(given.from), open: Boolean(event), evidence: param(given.evidence) };
}

export function timelineLink(
  runId: string,
  query: { show?: string; from?: string; event?: string; evidence?: string },
) {
  return `/runs/${runId}?${new URLSearchParams({ tab: "activity", ...query })}#timeline`;
}
