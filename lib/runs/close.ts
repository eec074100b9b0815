import { transact } from "@/db/transact";
import type { Person } from "@/lib/access/caller";
import { recordAudit } from "@/lib/audit/record";
import type { Run } from "@/lib/protocol/runs";
import { queueNotes } from "./log/queue";
import { trySettle } from "./log/settle";
import { getRun } from "./read";

/** Finishes a run whose harness will never say so. Its outcome is `unknown`, and new activity reopens it. */
export async function closeRun(person: Person, id: string): Promise<Run | null> {
  const run = await getRun(person, id);
  if (!run || run.state === "finished") return run;
  await transact("decisions", async (tx) => {
    await queueNotes(tx, [{ runId: id, note: { type: "run.closed" } }]);
    const detail = { run: run.key, project: run.project, title: run.title, state: run.state };
    await recordAudit(tx, { action: "run.closed", actor: person, subject: id, runId: id, detail });
  });
  await trySettle([id]);
  return getRun(person, id);
}
