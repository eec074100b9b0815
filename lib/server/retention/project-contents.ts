import { and, eq, isNull, sql } from "drizzle-orm";
import { projects, tokens } from "@/db/schema/access";
import { hosts } from "@/db/schema/hosts";
import { destinations } from "@/db/schema/notify";
import { rules } from "@/db/schema/rules";
import { schedules } from "@/db/schema/schedules";
import type { ProjectContents } from "@/lib/protocol/access";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { isActive } from "@/lib/server/rules/in-force";

/** What deleting each project would take with it, by the project's name. With `only`, for that project alone. */
export async function projectContents(ctx: Context, only?: string): Promise<Map<string, ProjectContents>> {
  const { db } = ctx;
  const rows = await db
    .select({
      name: projects.name,
      rules: db.$count(
        rules,
        and(projectInScope(ctx, rules.projectId), eq(rules.projectId, projects.id), isActive(ctx)),
      ),
      schedules: db.$count(
        schedules,
        and(projectInScope(ctx, schedules.projectId), eq(schedules.projectId, projects.id)),
      ),
      tokens: db.$count(tokens, and(eq(tokens.projectId, projects.id), isNull(tokens.revokedAt))),
      hosts: db.$count(hosts, and(projectInScope(ctx, hosts.projectId), eq(hosts.projectId, projects.id))),
    })
    .from(projects)
    .where(and(projectInScope(ctx, projects.id), only === undefined ? undefined : eq(projects.name, only)));
  const limited = await db
    .select({ name: destinations.name, project: sql<string | null>`${destinations.preferences} ->> 'project'` })
    .from(destinations)
    .orderBy(destinations.createdAt);
  return new Map(
    rows.map(({ name, ...counts }) => [
      name,
      { ...counts, destinations: limited.filter(({ project }) => project === name).map((one) => one.name) },
    ]),
  );
}
