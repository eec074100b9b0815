import type { RecordedReview } from "@/lib/core/log";
import type { ReviewInput } from "@/lib/protocol/reviews";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Context, Tx } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { cancelSentBack } from "@/lib/server/directives/follow-runs";
import { queueFor } from "@/lib/server/directives/queue";
import type { OpenRun } from "@/lib/server/runs/log/append";
import { queueServerEntries } from "@/lib/server/runs/log/queue";
import { writeRun } from "@/lib/server/runs/log/write";
import { sha256 } from "@/lib/text/hash";
import { canonicalJson } from "@/lib/values/json";
import { maskJson } from "@/lib/values/mask-json";
import { sendBackText } from "./message";
import { latestReview } from "./read";
import { reviewTopic } from "./wait";

export type Reviewed = "recorded" | "not_found" | "nothing_to_review" | "tree_missing" | "stale" | "already_reviewed";

/** The run is locked, so no snapshot and no other review can come between the checks and the record. */
async function record(tx: Tx<Person>, { run }: OpenRun, input: ReviewInput): Promise<Reviewed> {
  const { summary } = run;
  const { outcome, tree = null, comments = [] } = input;
  const note = input.note?.trim() || null;
  const latestTree = summary?.changes?.tree ?? null;
  if (!summary || (latestTree === null && !run.fold?.facts.review)) return "nothing_to_review";
  if (tree === null && latestTree !== null) return "tree_missing";
  if (tree !== latestTree) return "stale";

  const hash = sha256(canonicalJson([tx.caller.id, outcome, tree, note, comments]));
  const { status, at } = summary.review;
  if (status === "accepted" || status === "sent_back") {
    const earlier = await latestReview(tx, run.id);
    if (earlier?.tree === tree) return earlier.hash === hash ? "recorded" : "already_reviewed";
  }
  if (tree === null && input.readyAt && Date.parse(input.readyAt) !== Date.parse(at ?? "")) return "stale";

  const by = tx.caller.name;
  if (outcome === "accepted") await cancelSentBack(tx, run.id);
  // The agent gets the person's words as typed, even a key. The log, which is exported, does not.
  const steer = { kind: "steer", text: sendBackText(note, comments), by, automatic: false, review: true } as const;
  const directive = outcome === "sent_back" ? await queueFor(tx, run, [], steer) : undefined;
  const said = maskJson({ note, comments });
  const waitedMs = status === "ready" ? Math.max(0, tx.clock.now() - Date.parse(at ?? "")) : undefined;
  const recorded: RecordedReview = {
    type: "review.recorded",
    outcome,
    tree,
    by,
    byId: tx.caller.id,
    ...said,
    directive,
    waitedMs,
    hash,
  };
  await queueServerEntries(tx, [{ runId: run.id, note: recorded }]);

  const { title, changes, verified, verification } = summary;
  const detail = { run: run.key, title, tree, changes, verified, verification, ...said };
  recordAudit(tx, { action: `review.${outcome}`, actor: tx.caller, subject: run.id, runId: run.id, detail });
  tx.announce(reviewTopic(run.key));
  return "recorded";
}

/** Records the one review of a snapshot. The same person repeating the same review is told that it was recorded. */
export async function recordReview(ctx: Context<Person>, runId: string, input: ReviewInput): Promise<Reviewed> {
  const write = (tx: Tx<Person>) => writeRun(tx, runId, (open) => record(tx, open, input));
  return (await transact(ctx, "main", write)) ?? "not_found";
}
