import { and, eq } from "drizzle-orm";
import { runLog } from "@/db/schema/runs";
import type { Run } from "@/lib/protocol/runs";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { readEntries } from "../entries";
import { currentRunId, getRun } from "../read";
import { queueServerEntries } from "./queue";
import { writeRun } from "./write";

/** "This was stuck", or taking that back. The mark goes into the run's log, so that a rebuild keeps it. */
export async function setMarkedStuck(ctx: Context<Person>, id: string, stuck: boolean): Promise<Run | null> {
  const runId = await currentRunId(ctx, id);
  if (!runId) return null;
  await transact(ctx, "main", (tx) =>
    writeRun(tx, runId, async ({ run }) => {
      // From the log, since the run's state may be in the middle of a rebuild.
      const where = and(eq(runLog.type, "run.marked"), eq(runLog.origin, "server"));
      const [last] = await readEntries(tx, runId, { after: null, limit: 1, newestFirst: true, where });
      if (stuck === (last?.origin === "server" && last.body.type === "run.marked" && last.body.stuck)) return;
      await queueServerEntries(tx, [{ runId, note: { type: "run.marked", stuck, by: tx.caller.name } }]);
      const action = stuck ? "run.marked_stuck" : "run.unmarked_stuck";
      const detail = { run: run.key, title: run.summary?.title };
      recordAudit(tx, { action, actor: tx.caller, subject: runId, runId, detail });
    }),
  );
  return getRun(ctx, runId);
}
