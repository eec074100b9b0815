// A person's role in each project. An owner is one everywhere. For anyone else a membership takes the place of their own
// role, and a restricted project has no place for those without one.
import { and, eq, type SQL, sql } from "drizzle-orm";
import { members, people, projects } from "@/db/schema/access";
import { hasRole, type Member, type Role } from "@/lib/protocol/access";
import type { Person, ProjectRole } from "./caller";
import { asServer, type Context, type ServerContext } from "./context";

export type Roles = Pick<Person, "role" | "projectRoles">;

const roleBy = (own: Role, there: ProjectRole | undefined) => (there ? there.role : own);
const reaches = (role: Role | null, needed: Role) => role !== null && hasRole(role, needed);
const named = ({ projectRoles }: Roles, name: string) =>
  Object.values(projectRoles).find(({ project }) => project === name);

/** Null where the project does not exist for them. */
export const roleIn = (person: Roles, projectId: string) => roleBy(person.role, person.projectRoles[projectId]);

export const hasRoleIn = (person: Roles, projectId: string, needed: Role) => reaches(roleIn(person, projectId), needed);

export const hasRoleAnywhere = (person: Roles, needed: Role) =>
  [person, ...Object.values(person.projectRoles)].some(({ role }) => reaches(role, needed));

/** Whether they may decide, steer and review in the project of this name. */
export const mayActIn = (person: Roles, project: string) =>
  reaches(roleBy(person.role, named(person, project)), "reviewer");

export const mayMakeRulesIn = (person: Roles, project: string) =>
  mayActIn(person, project) && !named(person, project)?.rulesByOwnersOnly;

const isOn = (setting: "restricted" | "rulesByOwnersOnly") =>
  sql<boolean>`coalesce((${projects.settings} ->> ${sql.raw(`'${setting}'`)})::boolean, false)`;

const isRestricted = isOn("restricted");

/** `Person.projectRoles`, as a column of a query on `people`. Nested, or Drizzle would drop its columns' table names. */
export const projectRolesColumn = sql<Person["projectRoles"]>`(${sql`
  select coalesce(jsonb_object_agg(${projects.id}, jsonb_build_object(
    'project', ${projects.name},
    'role', coalesce(${members.role}, case when not ${isRestricted} then ${people.role} end),
    'rulesByOwnersOnly', ${isOn("rulesByOwnersOnly")})), '{}')
  from ${projects} left join ${members} on ${members.projectId} = ${projects.id} and ${members.personId} = ${people.id}
  where ${people.role} <> 'owner' and (${members.role} is not null or ${isRestricted} or ${isOn("rulesByOwnersOnly")})`})`;

/** The present roles of everyone, or of those that `which` chooses. */
export const readRoles = (ctx: Context, which?: SQL) =>
  ctx.db.select({ id: people.id, role: people.role, projectRoles: projectRolesColumn }).from(people).where(which);

/** Everyone who can see the project, each with their role there. It does not ask whether the caller can. */
export const peopleWithAccess = (ctx: Context, projectId: string) => listWithRoles(asServer(ctx), projectId);

async function listWithRoles(ctx: ServerContext, projectId: string): Promise<Member[]> {
  const rows = await ctx.db
    .select({ id: people.id, name: people.name, email: people.email, own: people.role, there: members.role })
    .from(people)
    .innerJoin(projects, eq(projects.id, projectId))
    .leftJoin(members, and(eq(members.personId, people.id), eq(members.projectId, projectId)))
    .where(sql`${people.role} = 'owner' or ${members.role} is not null or not ${isRestricted}`)
    .orderBy(people.createdAt, people.id);
  return rows.map(({ own, there, ...person }) => ({ ...person, role: own === "owner" ? own : (there ?? own) }));
}
