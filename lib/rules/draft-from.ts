import { eq } from "drizzle-orm";
import { db } from "@/db/database";
import { projects } from "@/db/schema/access";
import { requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { isId } from "@/db/sql";
import type { RuleSource } from "@/lib/protocol/rules";
import { draftMatch } from "./match/draft";

/** The narrowest rule for a request, or why there can be none. Null if there is no such request. */
export async function draftFromRequest(id: string): Promise<RuleSource | null> {
  if (!isId(id)) return null;
  const [found] = await db()
    .select({ row: requests, project: projects.name, run: runs.key })
    .from(requests)
    .innerJoin(runs, eq(runs.id, requests.runId))
    .innerJoin(projects, eq(projects.id, runs.projectId))
    .where(eq(requests.id, id));
  if (!found) return null;
  const { row, project, run } = found;
  const draft =
    row.asked.kind === "approval"
      ? draftMatch({ action: row.asked.action, masked: row.masked })
      : { why: "This is a question, and rules only decide approvals." };
  return { request: id, title: row.asked.title, pending: row.status === "pending", project, run, ...draft };
}
