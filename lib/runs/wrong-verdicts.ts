import { randomUUID } from "node:crypto";
import { and, eq, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { runLog, verdicts } from "@/db/schema/runs";
import { transact } from "@/db/transact";
import type { Person } from "@/lib/access/caller";
import { recordAudit } from "@/lib/audit/record";
import type { WrongVerdict } from "@/lib/diagnosis/log";
import type { Verdict } from "@/lib/protocol/runs";
import { maskSecrets } from "@/lib/protocol/secrets";
import { advanceRuns } from "./log/advance";
import { advanceOf, appendEntries } from "./log/append";
import { lockRun } from "./log/lock";
import { drainQueue } from "./log/queue";
import { trySettle } from "./log/settle";

export type Mark = WrongVerdict & { at: number };
export type Marked = { kind: "marked" | "already_marked"; verdict: Verdict } | { kind: "not_found" };

/** Marks live in the log alone, so a rebuild of the verdicts cannot lose one. */
export async function readMarks(from: Db, runId: string): Promise<Mark[]> {
  const rows = await from
    .select({ body: runLog.body, at: runLog.receivedAt })
    .from(runLog)
    .where(and(eq(runLog.runId, runId), eq(runLog.type, "verdict.marked_wrong"), eq(runLog.origin, "server")));
  return rows.map(({ body, at }) => ({ ...(body as WrongVerdict), at }));
}

/** Gives a function that adds its mark, if it has one, to a verdict. */
export function markerOf(marks: Mark[]): (verdict: Verdict) => Verdict {
  const byId = new Map(
    marks.map(({ verdict, by, note, at }) => [verdict.id, { by, note, at: new Date(at).toISOString() }]),
  );
  return (verdict) => ({ ...verdict, markedWrong: byId.get(verdict.id) ?? verdict.markedWrong });
}

/** The first mark on a verdict stands. The same person repeating the same note is told that it was made. */
export async function markVerdictWrong(person: Person, runId: string, id: string, typed: string): Promise<Marked> {
  const note = maskSecrets(typed.trim());
  let unsettled: string[] = [];
  const result = await transact("main", async (tx): Promise<Marked> => {
    const run = await lockRun(tx, runId);
    const [row] = await tx
      .select({ verdict: verdicts.verdict })
      .from(verdicts)
      .where(and(eq(verdicts.runId, runId), sql`${verdicts.verdict} ->> 'id' = ${id}`))
      .limit(1);
    if (!run || !row) return { kind: "not_found" };
    const verdict = markerOf(await readMarks(tx, runId))(row.verdict);
    if (verdict.markedWrong) {
      const repeated = verdict.markedWrong.by === person.name && verdict.markedWrong.note === note;
      return { kind: repeated ? "marked" : "already_marked", verdict };
    }

    const { round, ok, subject, commit } = verdict;
    const body: WrongVerdict = {
      type: "verdict.marked_wrong",
      verdict: { id, round, ok, subject, commit },
      by: person.name,
      note,
    };
    const advance = advanceOf(run);
    await drainQueue(tx, [advance]);
    const now = Date.now();
    const place = now > run.tailAt ? { at: now, seq: 0 } : { at: run.tailAt, seq: run.tailSeq };
    // Entries move between runs by the start of their ids, so this one follows its verdict.
    const draft = { origin: "server" as const, id: `${id} ${randomUUID()}`, ...place, receivedAt: now, body };
    await appendEntries(tx, [{ advance, draft }]);
    unsettled = await advanceRuns(tx, [advance]);
    const detail = { run: run.key, title: run.summary?.title, round, passed: ok, commit, note };
    await recordAudit(tx, { action: "verdict.marked_wrong", actor: person, subject: runId, runId, detail });
    return { kind: "marked", verdict: markerOf([{ ...body, at: now }])(verdict) };
  });
  await trySettle(unsettled);
  return result;
}
