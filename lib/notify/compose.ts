import { sha256 } from "@/lib/protocol/audit-chain";
import type { NoticeKind } from "@/lib/protocol/notify";
import { clip, plural } from "@/lib/protocol/text";
import type { News } from "./news";
import { oneLine, type Words } from "./words";

/** What every channel is given to send. */
export interface Message {
  id: string;
  type: string;
  at: Date;
  title: string;
  body: string;
  url: string;
  /** A later message with this tag replaces the earlier one on a device. */
  tag: string;
  urgent: boolean;
  /** How long it is worth keeping for a device that is off. */
  keepSeconds: number;
  /** Pending requests, for the app's badge. */
  waiting: number;
  items: { type: string; title: string; url: string; project?: string; runId: string | null; requestId?: string }[];
}

export interface Envelope {
  id: string;
  at: Date;
  baseUrl: string;
  waiting: number;
  hideContent: boolean;
}

/** These keep the worst text within Web Push's 3,993 bytes, ntfy's 4,095, and Slack's 3,000 characters once escaped. */
const MAX = { title: 120, line: 220, body: 560, listedLine: 100, listed: 4 };
const DAY_SECONDS = 86_400;

const KINDS: Record<NoticeKind, { type: string; bare: string; one: string; many: string }> = {
  request: { type: "request.opened", bare: "A request needs you", one: "request needs you", many: "requests need you" },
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
  finished: { type: "run.finished", bare: "A run has finished", one: "run has finished", many: "runs have finished" },
};
const BY_URGENCY = Object.keys(KINDS) as NoticeKind[];
const NO_CONTENT = ["Open Loopwatch to see more."];

const titleOf = (news: News, hidden: boolean) => (hidden ? KINDS[news.kind].bare : oneLine(news.title, MAX.title));

function headline(all: News[]): string {
  const counts = BY_URGENCY.map((kind) => {
    const { size } = new Set(
      all.filter((news) => news.kind === kind).map((news) => (kind === "stuck" ? news.runId : news.key)),
    );
    return size > 0 && plural(size, KINDS[kind].one, KINDS[kind].many);
  });
  return counts.filter(Boolean).join(", ");
}

/** A request, and its own run's findings, which its screen shows too: as when a stuck run is paused to ask. */
const isOneCard = (first: News, all: News[]) =>
  Boolean(first.requestId) && all.every((one) => one === first || (one.kind === "stuck" && one.runId === first.runId));

function wordsOf(first: News, all: News[], hidden: boolean): Words {
  if (hidden) return { title: all.length === 1 ? titleOf(first, true) : headline(all), lines: NO_CONTENT };
  if (all.length === 1 || isOneCard(first, all)) return first;
  if (all.every(({ kind, runId }) => kind === "stuck" && runId === first.runId)) {
    return { title: first.title, lines: [...all.slice(0, 2).map(({ lines }) => lines[0] ?? ""), first.project] };
  }
  const oneCause = first.group && all.every(({ group }) => group === first.group);
  const lines = all.slice(0, MAX.listed).map(({ title }) => oneLine(title, MAX.listedLine));
  if (all.length > MAX.listed) lines.push(`and ${all.length - MAX.listed} more`);
  return { title: oneCause ? `${all.length} runs are ${first.group}` : headline(all), lines };
}

function secondsToKeep({ expiresAt }: News): number {
  return Math.min(DAY_SECONDS, Math.max(1, Math.ceil(((expiresAt?.getTime() ?? Infinity) - Date.now()) / 1000)));
}

const tagOf = (key: string) => sha256(key).slice(0, 32);

/** One message for all of it. News of one card links to that card, and of several to the Now screen. */
export function compose(news: News[], { id, at, baseUrl, waiting, hideContent }: Envelope): Message {
  const all = news.toSorted((a, b) => BY_URGENCY.indexOf(a.kind) - BY_URGENCY.indexOf(b.kind));
  const [first] = all;
  if (!first) throw new Error("A message needs some news.");
  const { title, lines } = wordsOf(first, all, hideContent);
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
    urgent: first.kind !== "finished",
    keepSeconds: Math.max(...all.map(secondsToKeep)),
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
    items: [],
  };
}
