import type { IdleReason } from "@/lib/protocol/events";
import { NO_REVIEW, type Review } from "@/lib/protocol/reviews";
import { clip } from "@/lib/text/format";
import { isoTimestamp } from "@/lib/text/timestamp";
import type { LogEntry, RecordedReview } from "../log";
import type { RunStanding, RunState } from "./run-state";
import { mayHaveChanged } from "./work";

/** An agent that is idle for another reason goes on by itself. */
const ENDS_THE_WORK: IdleReason[] = ["no_work", "unexplained", "needs_person"];
const ACTIVITY = ["tool.started", "tool.finished", "message", "iteration.started", "node.started"];

interface LastReview extends Pick<RecordedReview, "outcome" | "tree" | "by" | "note" | "directive"> {
  at: number;
  deliveredAt?: number;
  resumedAt?: number;
  /** What the run has done since: gone back to work, ended again, and then gone on once more. */
  since?: "worked" | "ended" | "went_on";
}

export interface ReviewMemory {
  /** When the run finished or went idle, by the server's clock. Absent while it works. */
  endedAt?: number;
  /** Nobody was at the terminal then. */
  unwatched?: true;
  last?: LastReview;
}

const isAtRest = ({ finish, idle }: RunState) =>
  finish !== null || (!idle?.background && ENDS_THE_WORK.some((one) => one === idle?.reason));

function observeNote(memory: ReviewMemory, { origin, body, receivedAt }: LogEntry): void {
  if (origin !== "server") return;
  if (body.type === "review.wanted") memory.unwatched = true;
  if (body.type === "directive.applied" && memory.last?.directive === body.directive)
    memory.last.deliveredAt = receivedAt;
  if (body.type !== "review.recorded") return;
  const { outcome, tree, by, note, directive } = body;
  memory.last = { outcome, tree, by, note: note && clip(note, 2000), directive, at: receivedAt };
}

/** Called after each entry has been applied to the rest of the state. */
export function observeReview(run: RunState, entry: LogEntry): void {
  const { review: memory } = run;
  observeNote(memory, entry);
  const { last } = memory;
  if (entry.origin === "event") {
    const { body } = entry;
    if (body.type === "run.idle" && "review" in body && body.review === true) memory.unwatched = true;
    if (last?.deliveredAt && ACTIVITY.includes(body.type)) last.resumedAt ??= entry.receivedAt;
  }
  if (isAtRest(run)) {
    memory.endedAt ??= entry.receivedAt;
    if (last?.since === "worked") last.since = "ended";
  } else {
    [memory.endedAt, memory.unwatched] = [undefined, undefined];
    if (last) last.since = last.since === undefined || last.since === "worked" ? "worked" : "went_on";
  }
}

/** Whether the last review is of the work as it stands. */
function stillHolds({ outcome, tree, since }: LastReview, run: RunStanding): boolean {
  const isSameTree = tree === (run.work.changes?.tree ?? null);
  if (outcome === "accepted") return isSameTree && (tree !== null || since === undefined);
  // Even with nothing changed, the agent's reply to what was sent back wants a new review.
  return since === "worked" || (since === undefined && isSameTree);
}

/** It has ended with changes that nobody has reviewed, and would be ready if nobody had been at its terminal. */
export function awaitsReview(run: RunStanding): boolean {
  const { endedAt, last } = run.review;
  if (endedAt === undefined || run.pendingRequests > 0 || run.sources.every((one) => one === "import")) return false;
  if (last && stillHolds(last, run)) return false;
  return Boolean(mayHaveChanged(run.work) || run.facts.review || answersSendBack(last));
}

const answersSendBack = (last: LastReview | undefined) => last?.outcome === "sent_back" && last.since !== "went_on";

export function reviewOf(run: RunStanding): Review {
  const { endedAt = 0, unwatched, last } = run.review;
  if (last && stillHolds(last, run)) {
    const { outcome, tree, by, at, note, deliveredAt, resumedAt } = last;
    return {
      ...{ status: outcome, tree, by, at: isoTimestamp(at), note },
      ...(deliveredAt && { deliveredAt: isoTimestamp(deliveredAt) }),
      ...(resumedAt && { resumedAt: isoTimestamp(resumedAt) }),
    };
  }
  const isWanted = unwatched || run.facts.unattended || run.facts.review || answersSendBack(last);
  if (!isWanted || !awaitsReview(run)) return NO_REVIEW;
  const since = Math.max(endedAt, last?.at ?? 0);
  return { ...NO_REVIEW, status: "ready", tree: run.work.changes?.tree ?? null, at: isoTimestamp(since) };
}

/** Work that nobody deals with stops waiting after this long. It can still be reviewed from its screen. */
export const READY_MS = 7 * 24 * 3_600_000;

export const reviewAt = (review: Review, now: number): Review =>
  review.status === "ready" && now - Date.parse(review.at ?? "") > READY_MS ? NO_REVIEW : review;
