import type { SQL } from "drizzle-orm";
import { and } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import type { Tx } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";

/** With all that is theirs. Says whether there was any. */
export async function deleteProjects(tx: Tx, which: SQL): Promise<boolean> {
  const deleted = await tx.db
    .delete(projects)
    .where(and(projectInScope(tx, projects.id), which))
    .returning();
  return deleted.length > 0;
}
