import { and, eq, type SQL, sql } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { hosts } from "@/db/schema/hosts";
import { requests } from "@/db/schema/requests";
import { rules } from "@/db/schema/rules";
import { findings, runs } from "@/db/schema/runs";
import { lapses, schedules } from "@/db/schema/schedules";
import { formerRuns } from "@/db/schema/traces";
import { isId } from "@/db/sql";
import { hasRole } from "@/lib/protocol/access";
import type { Context } from "@/lib/server/context/context";
import { hasRoleIn, roleIn } from "@/lib/server/context/project-roles";
import { projectInScope } from "@/lib/server/context/scope";
import { HttpError } from "@/lib/server/platform/problem";
import { asObject } from "@/lib/values/json";

const ofRun = (runId: SQL) => sql`select project_id from ${runs} where id = (${runId})`;

/** By the noun that a route's path begins with: selects the project of the one with this id. */
const PROJECT_OF: Record<string, (id: SQL) => SQL> = {
  runs: (id) => ofRun(sql`coalesce((select run_id from ${formerRuns} where id = ${id}), ${id})`),
  requests: (id) => ofRun(sql`select run_id from ${requests} where id = ${id}`),
  findings: (id) => ofRun(sql`select run_id from ${findings} where id = ${id}`),
  rules: (id) => sql`select project_id from ${rules} where id = ${id}`,
  hosts: (id) => sql`select project_id from ${hosts} where id = ${id}`,
  lapses: (id) =>
    sql`select project_id from ${schedules} where id = (select schedule_id from ${lapses} where id = ${id})`,
};

const projectQueryFor = (path: string) => PROJECT_OF[path.split("/")[3] ?? ""];

/** Whether a route acts within projects, so that a member's role there counts. */
export const isWithinProjects = (path: string) => projectQueryFor(path) !== undefined;

function namedProject(path: string, id: string | undefined, body: unknown): SQL | undefined {
  const { project } = asObject(body);
  if (id === undefined) return typeof project === "string" ? eq(projects.name, project) : undefined;
  const query = projectQueryFor(path);
  return query && isId(id) ? sql`${projects.id} = (${query(sql`${id}::uuid`)})` : undefined;
}

/**
 * Refuses a call about a project that the caller sees, but with too low a role. The scope keeps such a call from that
 * project anyway; this gives the reason in place of a 404.
 */
export async function permitInProject(
  ctx: Context,
  path: string,
  id: string | undefined,
  body: unknown,
): Promise<void> {
  if (ctx.caller.kind !== "person") return;
  const { actingAs, ...person } = ctx.caller;
  if (!actingAs) return;
  const roles = [person.role, ...Object.values(person.projectRoles).map(({ role }) => role)];
  const which = namedProject(path, id, body);
  if (!which || roles.every((role) => role === null || hasRole(role, actingAs))) return;
  const [project] = await ctx.db
    .select({ id: projects.id, name: projects.name })
    .from(projects)
    .where(and(projectInScope({ ...ctx, caller: person }, projects.id), which));
  if (!project || hasRoleIn(person, project.id, actingAs)) return;
  const detail = `This takes the role ${actingAs}, and yours in ${project.name} is ${roleIn(person, project.id)}. Ask an owner.`;
  throw new HttpError(403, "forbidden", detail);
}
