import { eq } from "drizzle-orm";
import { runs } from "@/db/schema/runs";
import type { Run } from "@/lib/protocol/runs";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { maskSecrets } from "@/lib/text/secrets";
import { getRun } from "../read";
import { queueServerEntries } from "./queue";

/** The title goes into the run's log, so that a rebuild keeps it. */
export async function renameRun(ctx: Context<Person>, id: string, typed: string): Promise<Run | null> {
  const run = await getRun(ctx, id);
  if (!run) return null;
  const title = maskSecrets(typed).replace(/\s+/g, " ").trim();
  if (title === run.title) return run;
  await transact(ctx, "decisions", async (tx) => {
    // The queue and the audit log have no foreign key that would notice the run being deleted meanwhile.
    if ((await tx.db.select({ id: runs.id }).from(runs).where(eq(runs.id, run.id)).for("key share")).length === 0)
      return;
    await queueServerEntries(tx, [{ runId: run.id, note: { type: "run.renamed", title, by: tx.caller.name } }]);
    const detail = { run: run.key, project: run.project, before: run.title, after: title };
    recordAudit(tx, { action: "run.renamed", actor: tx.caller, subject: run.id, runId: run.id, detail });
  });
  return getRun(ctx, id);
}
