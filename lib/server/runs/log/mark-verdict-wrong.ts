import { randomUUID } from "node:crypto";
import { and, eq, sql } from "drizzle-orm";
import { verdicts } from "@/db/schema/runs";
import type { WrongVerdict } from "@/lib/core/log";
import type { Verdict } from "@/lib/protocol/runs";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Context, Tx } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { markerOf, readMarks } from "@/lib/server/runs/wrong-verdicts";
import { maskSecrets } from "@/lib/text/secrets";
import type { OpenRun } from "./append";
import { appendEntries } from "./append";
import { writeRun } from "./write";

export type Marked = { kind: "marked" | "already_marked"; verdict: Verdict } | { kind: "not_found" };

async function mark(tx: Tx<Person>, open: OpenRun, id: string, note: string): Promise<Marked> {
  const { run } = open;
  const [row] = await tx.db
    .select({ verdict: verdicts.verdict })
    .from(verdicts)
    .where(and(eq(verdicts.runId, run.id), sql`${verdicts.verdict} ->> 'id' = ${id}`))
    .limit(1);
  if (!row) return { kind: "not_found" };
  const by = tx.caller.name;
  const verdict = markerOf(await readMarks(tx, run.id))(row.verdict);
  if (verdict.markedWrong) {
    const repeated = verdict.markedWrong.by === by && verdict.markedWrong.note === note;
    return { kind: repeated ? "marked" : "already_marked", verdict };
  }

  const { round, ok, subject, commit } = verdict;
  const body: WrongVerdict = { type: "verdict.marked_wrong", verdict: { id, round, ok, subject, commit }, by, note };
  const now = tx.clock.now();
  const place = now > run.tailAt ? { at: now, seq: 0 } : { at: run.tailAt, seq: run.tailSeq };
  // A merge moves entries between runs by the start of their ids, so this one follows its verdict.
  const draft = { origin: "server" as const, id: `${id} ${randomUUID()}`, ...place, receivedAt: now, body };
  await appendEntries(tx, [{ open, draft }]);
  const detail = { run: run.key, title: run.summary?.title, round, passed: ok, commit, note };
  recordAudit(tx, { action: "verdict.marked_wrong", actor: tx.caller, subject: run.id, runId: run.id, detail });
  return { kind: "marked", verdict: markerOf([{ ...body, at: now }])(verdict) };
}

/** The first mark on a verdict stands. The same person repeating the same note is told that it was made. */
export async function markVerdictWrong(
  ctx: Context<Person>,
  runId: string,
  id: string,
  typed: string,
): Promise<Marked> {
  const note = maskSecrets(typed.trim());
  const result = await transact(ctx, "main", (tx) => writeRun(tx, runId, (open) => mark(tx, open, id, note)));
  return result ?? { kind: "not_found" };
}
