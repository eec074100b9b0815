import { projects } from "@/db/schema/access";
import type { ProjectSummary } from "@/lib/protocol/access";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Context, Tx } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { CHANGED } from "@/lib/server/platform/bus";
import { describeProject } from "./list";

/** Null if the name is taken. */
export async function insertProject(tx: Tx, fields: { name: string; demo?: boolean }) {
  const row = { ...fields, createdAt: tx.clock.sql() };
  return (await tx.db.insert(projects).values(row).onConflictDoNothing().returning())[0] ?? null;
}

/** Null if the name is taken. */
export function createProject(ctx: Context<Person>, name: string): Promise<ProjectSummary | null> {
  return transact(ctx, "main", async (tx) => {
    const project = await insertProject(tx, { name });
    if (!project) return null;
    tx.announce(CHANGED);
    recordAudit(tx, { action: "project.created", actor: tx.caller, subject: project.id, detail: { project: name } });
    return describeProject(project, 0);
  });
}
