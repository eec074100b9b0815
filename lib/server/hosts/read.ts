import { and, eq, type SQL, sql } from "drizzle-orm";
import { people, projects, tokens } from "@/db/schema/access";
import { hosts } from "@/db/schema/hosts";
import type { PersonName } from "@/lib/protocol/fields";
import type { Host } from "@/lib/protocol/hosts";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { isTheirsOrNobodys } from "@/lib/server/owners/mine";

const ownerId = sql`coalesce(${hosts.ownerId}, (select used.owner_id from ${tokens} as used where used.id = ${hosts.tokenId}))`;

/** Chooses the hosts that a person's Away switch reaches. */
export const isMyHost = ({ caller }: Context<Person>) =>
  isTheirsOrNobodys(caller.id, { ownerId, projectId: hosts.projectId }, "viewer");

/** Going away by itself is read from the clock, so it needs no sweep. */
function describeHost(ctx: Context, row: typeof hosts.$inferSelect, project: string, owner: PersonName | null): Host {
  const { id, name, awayAfterMinutes, presentAt } = row;
  const quiet = awayAfterMinutes !== null && ctx.clock.now() - presentAt.getTime() >= awayAfterMinutes * 60_000;
  const awayBy = row.switchedAway ? "switch" : quiet ? "quiet" : null;
  const ownerBy = owner && (row.ownerId ? "host" : "token");
  return {
    id,
    name,
    project,
    owner,
    ownerBy,
    away: awayBy !== null,
    awayBy,
    awayAfterMinutes,
    presentAt: presentAt.toISOString(),
  };
}

function selectHosts(ctx: Context, where: SQL | undefined, isMine = sql`true`) {
  return ctx.db
    .select({ row: hosts, project: projects.name, owner: { id: people.id, name: people.name }, isMine })
    .from(hosts)
    .innerJoin(projects, eq(projects.id, hosts.projectId))
    .leftJoin(people, eq(people.id, ownerId))
    .where(and(projectInScope(ctx, hosts.projectId), where))
    .orderBy(hosts.name, projects.name);
}

/** The hosts that match, or all of them, by name. */
export async function listHosts(ctx: Context, where?: SQL): Promise<Host[]> {
  return (await selectHosts(ctx, where)).map(({ row, project, owner }) => describeHost(ctx, row, project, owner));
}

/** The hosts that the caller's Away switch reaches, and for an owner the others, which are changed one by one. */
export async function hostsByOwner(ctx: Context<Person>): Promise<{ hosts: Host[]; otherHosts: Host[] }> {
  const rows = await selectHosts(ctx, undefined, isMyHost(ctx));
  const described = (mine: boolean) =>
    rows.flatMap(({ row, project, owner, isMine }) => (isMine === mine ? describeHost(ctx, row, project, owner) : []));
  return { hosts: described(true), otherHosts: ctx.caller.role === "owner" ? described(false) : [] };
}
