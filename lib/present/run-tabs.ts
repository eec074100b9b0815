import { param, type SearchParams } from "./timeline-query";

export const RUN_TABS = { summary: "Summary", changes: "Changes", checks: "Checks", activity: "Activity" };
export type RunTab = keyof typeof RUN_TABS;

export const tabLink = (runId: string, tab: RunTab) => `/runs/${runId}${tab === "summary" ? "" : `?tab=${tab}`}`;

function tabAskedFor(given: SearchParams): string | undefined {
  // Links from before there were tabs name only a place in the timeline, or a page of rounds.
  if (["event", "evidence", "from", "show"].some((name) => param(given[name]))) return param(given.tab) ?? "activity";
  return param(given.tab) ?? (param(given.rounds) && "checks");
}

/** The tab that the address asks for, or Summary if the run has no such tab. */
export const readTab = (given: SearchParams, present: RunTab[]): RunTab =>
  present.find((tab) => tab === tabAskedFor(given)) ?? "summary";
