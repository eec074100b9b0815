import { projects } from "@/db/schema/access";
import { transact } from "@/db/transact";
import { CHANGED } from "@/db/wake";
import type { Person } from "@/lib/access/caller";
import { recordAudit } from "@/lib/audit/record";
import type { ProjectSummary } from "@/lib/protocol/access";
import { describeProject } from "./list";

/** Null if the name is taken. */
export function createProject(owner: Person, name: string): Promise<ProjectSummary | null> {
  return transact("main", async (tx) => {
    const [project] = await tx.insert(projects).values({ name }).onConflictDoNothing().returning();
    if (!project) return null;
    tx.announce(CHANGED);
    await recordAudit(tx, { action: "project.created", actor: owner, subject: project.id, detail: { project: name } });
    return describeProject(project, 0);
  });
}
