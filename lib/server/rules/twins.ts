import { and, eq } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { rules } from "@/db/schema/rules";
import { meaningOf } from "@/lib/core/rules/meaning";
import type { Tx } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { isActive, type RuleRow } from "./in-force";

type Content = Pick<RuleRow, "projectId" | "runId" | "outcome" | "match">;

/**
 * The rules in force that decide just as this one does, oldest first. A name, a note or an end makes no other rule. Locks the
 * project, so that a double tap cannot leave a copy that goes on deciding after one is revoked.
 */
export async function findTwins(tx: Tx, content: Content): Promise<RuleRow[]> {
  await tx.db
    .select({ id: projects.id })
    .from(projects)
    .where(and(projectInScope(tx, projects.id), eq(projects.id, content.projectId)))
    .for("no key update");
  const active = await tx.db
    .select()
    .from(rules)
    .where(and(projectInScope(tx, rules.projectId), eq(rules.projectId, content.projectId), isActive(tx)))
    .orderBy(rules.createdAt, rules.id);
  const meaning = meaningOf(content);
  return active.filter((rule) => rule.runId === content.runId && meaningOf(rule) === meaning);
}
