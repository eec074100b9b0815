import { and, eq, exists, isNotNull, not, type SQL, sql } from "drizzle-orm";
import { people } from "@/db/schema/access";
import { requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { anyRow, rowsOf } from "@/db/sql";
import type { NowShows } from "@/lib/protocol/access";
import type { PersonName } from "@/lib/protocol/fields";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { peopleWithAccess } from "@/lib/server/context/project-roles";
import { projectInScope, runInScope } from "@/lib/server/context/scope";
import { refusedField } from "@/lib/server/platform/problem";
import { isMyRequest } from "./mine";

const personName = { id: people.id, name: people.name };

/** The person to whom a machine or token of this project is being given. Refuses anyone who cannot see the project. */
export async function requireNewOwner(ctx: Context, projectId: string, id: string | null): Promise<PersonName | null> {
  if (id === null) return null;
  const found = (await peopleWithAccess(ctx, projectId)).find((person) => person.id === id);
  if (found) return { id, name: found.name };
  const [outsider] = await ctx.db.select(personName).from(people).where(eq(people.id, id));
  const message = outsider
    ? `${outsider.name} cannot see this project. Make them a member first.`
    : "There is no such person. They may have been removed.";
  throw refusedField(422, outsider ? "not_a_member" : "unknown_person", { field: "ownerId", code: "invalid", message });
}

/** Those to whom the caller can give a machine or token. None for a single user, who is then not asked. */
export async function possibleOwners(ctx: Context<Person>): Promise<PersonName[]> {
  if (ctx.caller.role !== "owner") return [];
  const all = await ctx.db.select(personName).from(people).orderBy(people.name, people.id);
  return all.length > 1 ? all : [];
}

/** Those who own a run that the caller can see. None for a single user. */
export function runOwners(ctx: Context): Promise<PersonName[]> {
  const theirs = and(projectInScope(ctx, runs.projectId), eq(runs.ownerId, people.id));
  return ctx.db
    .select(personName)
    .from(people)
    .where(
      and(sql`(select count(*) from ${people}) > 1`, exists(ctx.db.select({ id: runs.id }).from(runs).where(theirs))),
    )
    .orderBy(people.name, people.id);
}

/** The caller's choice of Mine or All, or null where there is nothing to choose between. */
export async function nowChoice(ctx: Context<Person>): Promise<NowShows | null> {
  const { id } = ctx.caller;
  const [me] = await ctx.db
    .select({ shows: people.nowShows })
    .from(people)
    .where(and(eq(people.id, id), sql`(select count(*) from ${people}) > 1`));
  if (!me) return null;
  const holds = async (condition: SQL) => (await rowsOf(ctx.db, sql`select true where ${condition}`)).length > 0;
  const isOwned = and(projectInScope(ctx, runs.projectId), isNotNull(runs.ownerId));
  if (await holds(anyRow(runs, isOwned))) return me.shows;
  const isOthers = and(runInScope(ctx, requests.runId), eq(requests.status, "pending"), not(isMyRequest(id)));
  return (await holds(anyRow(requests, isOthers))) ? me.shows : null;
}
