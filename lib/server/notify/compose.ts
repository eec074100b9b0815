import type { NoticeKind } from "@/lib/protocol/notify";
import { clip, plural } from "@/lib/text/format";
import { sha256 } from "@/lib/text/hash";
import type { Message } from "./channels/channel";
import { type MessageText, oneLine } from "./message-text";
import type { ResolvedNotice } from "./resolve-notices";

export interface Envelope {
  id: string;
  at: Date;
  baseUrl: string;
  waiting: number;
  hideContent: boolean;
  /** By a person's id. */
  slackIds: Map<string, string | null>;
}

/** These keep the worst text within Web Push's 3,993 bytes, ntfy's 4,095, and Slack's 3,000 characters once escaped. */
const MAX = { title: 120, line: 220, body: 560, listedLine: 100, listed: 4, name: 40 };
const DAY_SECONDS = 86_400;

const KINDS: Record<NoticeKind, { type: string; bare: string; one: string; many: string }> = {
  request: { type: "request.opened", bare: "A request needs you", one: "request needs you", many: "requests need you" },
  escalation: {
    type: "request.escalated",
    bare: "A request is still unanswered",
    one: "request is still unanswered",
    many: "requests are still unanswered",
  },
  reminder: {
    type: "request.expiring",
    bare: "A request expires soon",
    one: "request expires soon",
    many: "requests expire soon",
  },
  stuck: { type: "run.stuck", bare: "A run is stuck", one: "run is stuck", many: "runs are stuck" },
  schedule: {
    type: "schedule.lapsed",
    bare: "A schedule was not kept",
    one: "schedule was not kept",
    many: "schedules were not kept",
  },
  review: {
    type: "run.ready_for_review",
    bare: "Work is ready for review",
    one: "run is ready for review",
    many: "runs are ready for review",
  },
  finished: { type: "run.finished", bare: "A run has finished", one: "run has finished", many: "runs have finished" },
};
const BY_URGENCY = Object.keys(KINDS) as NoticeKind[];
const NO_CONTENT = ["Open Loopwatch to see more."];

const titleOf = (notice: ResolvedNotice, hidden: boolean) =>
  hidden ? KINDS[notice.kind].bare : oneLine(notice.title, MAX.title);

function headline(all: ResolvedNotice[]): string {
  const counts = BY_URGENCY.map((kind) => {
    const { size } = new Set(
      all.filter((notice) => notice.kind === kind).map((notice) => (kind === "stuck" ? notice.runId : notice.key)),
    );
    return size > 0 && plural(size, KINDS[kind].one, KINDS[kind].many);
  });
  return counts.filter(Boolean).join(", ");
}

/** A request, and its own run's findings, which its screen shows too: as when a stuck run is paused to ask. */
const isOneCard = (first: ResolvedNotice, all: ResolvedNotice[]) =>
  Boolean(first.requestId) && all.every((one) => one === first || (one.kind === "stuck" && one.runId === first.runId));

function textOf(first: ResolvedNotice, all: ResolvedNotice[], hidden: boolean): MessageText {
  if (hidden) return { title: all.length === 1 ? titleOf(first, true) : headline(all), lines: NO_CONTENT };
  const isOneEnding = first.kind === "review" && all.every(({ runId }) => runId === first.runId);
  if (all.length === 1 || isOneCard(first, all) || isOneEnding) return first;
  if (all.every(({ kind, runId }) => kind === "stuck" && runId === first.runId)) {
    return { title: first.title, lines: [...all.slice(0, 2).map(({ lines }) => lines[0] ?? ""), first.project] };
  }
  const oneCause = first.group && all.every(({ group }) => group === first.group);
  const lines = all.slice(0, MAX.listed).map(({ title }) => oneLine(title, MAX.listedLine));
  if (all.length > MAX.listed) lines.push(`and ${all.length - MAX.listed} more`);
  return { title: oneCause ? `${all.length} runs are ${first.group}` : headline(all), lines };
}

function secondsToKeep({ expiresAt }: ResolvedNotice, now: number): number {
  return Math.min(DAY_SECONDS, Math.max(1, Math.ceil(((expiresAt?.getTime() ?? Infinity) - now) / 1000)));
}

function askedIn(all: ResolvedNotice[], { hideContent, slackIds }: Envelope): Message["asked"] {
  const named = all.flatMap(({ recipients }) => (recipients.byName ? recipients.people : []));
  return [...new Map(named.map((person) => [person.id, person])).values()].map(({ id, name }) => ({
    name: hideContent ? undefined : oneLine(name, MAX.name),
    slackMemberId: slackIds.get(id),
  }));
}

const tagOf = (key: string) => sha256(key).slice(0, 32);

/** One message for all these notices. It links to their card if they share one, and else to the Now screen. */
export function compose(notices: ResolvedNotice[], envelope: Envelope, now: number): Message {
  const { id, at, baseUrl, waiting, hideContent } = envelope;
  const all = notices.toSorted((a, b) => BY_URGENCY.indexOf(a.kind) - BY_URGENCY.indexOf(b.kind));
  const [first] = all;
  if (!first) throw new Error("A message needs a notice.");
  const { title, lines } = textOf(first, all, hideContent);
  const body = lines.map((line) => oneLine(line, MAX.line)).filter(Boolean);
  return {
    id,
    at,
    waiting,
    type: all.length === 1 ? KINDS[first.kind].type : "digest",
    title: oneLine(title, MAX.title),
    body: clip(body.join("\n"), MAX.body),
    url: baseUrl + (isOneCard(first, all) || all.every(({ path }) => path === first.path) ? first.path : "/"),
    tag: tagOf(all.length === 1 ? first.key : id),
    urgent: first.kind !== "finished" && first.kind !== "review",
    keepSeconds: Math.max(...all.map((one) => secondsToKeep(one, now))),
    asked: askedIn(all, envelope),
    escalated: all.some(({ kind }) => kind === "escalation"),
    items: all.map((one) => ({
      type: KINDS[one.kind].type,
      title: titleOf(one, hideContent),
      url: baseUrl + one.path,
      project: hideContent ? undefined : one.project,
      runId: one.runId,
      requestId: one.requestId,
    })),
  };
}

export function composeTest({ id, at, baseUrl, waiting }: Envelope): Message {
  const words = { title: "Test from Loopwatch", body: "Notifications arrive here. Open this one to try its link." };
  return {
    ...words,
    id,
    at,
    waiting,
    type: "test",
    url: `${baseUrl}/`,
    tag: tagOf(id),
    urgent: true,
    keepSeconds: 300,
    asked: [],
    escalated: false,
    items: [],
  };
}
