import { eq } from "drizzle-orm";
import { runs } from "@/db/schema/runs";
import type { Run } from "@/lib/protocol/runs";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { getRun } from "../read";
import { queueServerEntries } from "./queue";

/** Finishes a run whose harness will never say so. Its outcome is `unknown`, and new activity reopens it. */
export async function closeRun(ctx: Context<Person>, id: string): Promise<Run | null> {
  const run = await getRun(ctx, id);
  if (!run || run.state === "finished") return run;
  await transact(ctx, "decisions", async (tx) => {
    // The queue and the audit log have no foreign key that would notice the run being deleted meanwhile.
    if ((await tx.db.select({ id: runs.id }).from(runs).where(eq(runs.id, run.id)).for("key share")).length === 0)
      return;
    await queueServerEntries(tx, [{ runId: run.id, note: { type: "run.closed" } }]);
    const detail = { run: run.key, project: run.project, title: run.title, state: run.state };
    recordAudit(tx, { action: "run.closed", actor: tx.caller, subject: run.id, runId: run.id, detail });
  });

  return getRun(ctx, id);
}
