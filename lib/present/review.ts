import type { Directive } from "../protocol/directives";
import type { Reason, Run, Verdict } from "../protocol/runs";
import type { DeliveryStep } from "./request";
import { openFindings } from "./run";

const WEAKENINGS: Reason[] = ["checks_weakened", "tests_dropped", "empty_pass", "check_bypassed"];

/** What a person is told before they accept. `latest` is the run's latest verdict. */
export function concernsOf(run: Run, latest: Verdict | undefined): string[] {
  const weakened = openFindings(run).filter(({ reason }) => WEAKENINGS.includes(reason));
  const { status, trend, summary } = run.progress;
  const isFailing =
    !run.verified && (status === "failing" || latest?.ok === false || (trend !== "passing" && trend !== "unknown"));
  const isAtWork = run.state !== "finished" && run.state !== "idle";
  return [
    ...weakened.map((finding) => finding.summary),
    isFailing && `Its checks do not pass. ${summary}.`,
    run.checkingSince && "Its checks are still running.",
    isAtWork && "The agent has not ended its turn, so it may have changed more than is shown.",
  ].flatMap((concern) => concern || []);
}

/** What a review names, so that it is refused once the work has changed. Without a snapshot, that is when it ended. */
export function workToReview({ changes, review }: Run): { tree: string | null; readyAt?: string } {
  const readyAt = !changes && review.status === "ready" ? review.at : null;
  return { tree: changes?.tree ?? null, readyAt: readyAt ?? undefined };
}

export const versionOf = ({ tree, readyAt }: ReturnType<typeof workToReview>) => tree ?? readyAt ?? null;

/** What became of work that was sent back. `directive` is the steer that carries it. */
export function sendBackSteps({ at, deliveredAt, resumedAt }: Run["review"], directive?: Directive): DeliveryStep[] {
  const step = (label: string, time?: string | null): DeliveryStep =>
    time ? { label, at: time, state: "done" } : { label: `Not ${label.toLowerCase()} yet`, at: null, state: "awaited" };
  const isRefused = directive?.status === "declined" || directive?.status === "unsupported";
  return [
    step("Recorded", at),
    isRefused ? { label: "Not applied", at: directive.closedAt, state: "refused" } : step("Delivered", deliveredAt),
    step("Resumed", resumedAt),
  ];
}

export interface QueuePlace {
  /** From 1. Null for a run that is not ready for review. */
  position: number | null;
  total: number;
  nextId: string | null;
}

/** After the last run comes the first, since a person may have skipped some. */
export function placeInQueue(queue: string[], runId: string): QueuePlace {
  const at = queue.indexOf(runId);
  const nextId = [...queue.slice(at + 1), ...queue].find((id) => id !== runId) ?? null;
  return { position: at < 0 ? null : at + 1, total: queue.length, nextId };
}
