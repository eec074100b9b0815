import { and, eq, type SQL } from "drizzle-orm";
import { hosts } from "@/db/schema/hosts";
import { isId } from "@/db/sql";
import type { Host, HostChange, NamedHostChange, OwnHostChange } from "@/lib/protocol/hosts";
import { recordAudit } from "@/lib/server/audit/record";
import type { Agent, Person } from "@/lib/server/context/caller";
import type { Context, Tx } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { transact } from "@/lib/server/context/transact";
import { requireNewOwner } from "@/lib/server/owners/choices";
import { CHANGED } from "@/lib/server/platform/bus";
import { HttpError } from "@/lib/server/platform/problem";
import { followOwner } from "@/lib/server/requests/follow-owner";
import { reassignOpenRuns } from "@/lib/server/runs/log/assign-owners";
import { isMyHost, listHosts } from "./read";
import { hostTopic } from "./standing";

function columnsFor(ctx: Context, { away, awayAfterMinutes }: HostChange, typed = false) {
  // Switching Away off counts as presence, or a host that is away through inactivity would stay away.
  const present = typed || away === false;
  return {
    ...(away !== undefined && { switchedAway: away }),
    ...(awayAfterMinutes !== undefined && { awayAfterMinutes: awayAfterMinutes || null }),
    ...(present && { presentAt: ctx.clock.date() }),
  };
}

async function switchHosts(tx: Tx<Person>, subject: string, where: SQL, change: HostChange): Promise<Host[]> {
  const which = and(projectInScope(tx, hosts.projectId), where);
  const columns = columnsFor(tx, change);
  if (Object.keys(columns).length === 0) return listHosts(tx, which);
  await tx.db.update(hosts).set(columns).where(which);
  const changed = await listHosts(tx, which);
  if (changed.length === 0) return [];
  tx.announce(CHANGED, ...changed.map((host) => hostTopic(host.id)));
  const projects = [...new Set(changed.map(({ project }) => project))];
  const detail = { hosts: changed.map(({ name }) => name), projects, ...change };
  recordAudit(tx, { action: "host.changed", actor: tx.caller, subject, detail });
  return changed;
}

/** Changes the caller's own hosts and those that are nobody's. Gives them as they now are. */
export const changeHosts = (ctx: Context<Person>, change: HostChange) =>
  transact(ctx, "decisions", (tx) => switchHosts(tx, "all", isMyHost(tx), change));

async function giveHost(tx: Tx<Person>, host: Host, ownerId: string | null): Promise<void> {
  const which = and(projectInScope(tx, hosts.projectId), eq(hosts.id, host.id));
  const [row] = await tx.db.select().from(hosts).where(which).for("no key update");
  if (!row || row.ownerId === ownerId) return;
  const owner = await requireNewOwner(tx, row.projectId, ownerId);
  await tx.db.update(hosts).set({ ownerId }).where(which);
  await followOwner(tx, await reassignOpenRuns(tx, row.projectId, { host: host.name }));
  tx.announce(CHANGED);
  const detail = { name: host.name, project: host.project, before: host.owner?.name, after: owner?.name };
  recordAudit(tx, { action: "host.assigned", actor: tx.caller, subject: host.id, detail });
}

export async function changeHost(
  ctx: Context<Person>,
  id: string,
  { ownerId, ...change }: NamedHostChange,
): Promise<Host | null> {
  if (!isId(id)) return null;
  const named = eq(hosts.id, id);
  // Moving runs waits for their ingest, which nothing in the pool of decisions may do.
  return transact(ctx, ownerId === undefined ? "decisions" : "main", async (tx) => {
    const [host] = await listHosts(tx, named);
    if (!host) return null;
    if (tx.caller.role !== "owner") {
      if (ownerId !== undefined)
        throw new HttpError(403, "forbidden", "Only an owner says whose a machine is. Ask one.");
      if ((await listHosts(tx, and(named, isMyHost(tx)))).length === 0) {
        throw new HttpError(
          403,
          "not_your_host",
          `This machine belongs to ${host.owner?.name}. Ask them, or an owner.`,
        );
      }
    }
    if (ownerId !== undefined) await giveHost(tx, host, ownerId);
    return (await switchHosts(tx, id, named, change))[0] ?? null;
  });
}

export async function removeHost(ctx: Context<Person>, id: string): Promise<Host | null> {
  if (!isId(id)) return null;
  return transact(ctx, "main", async (tx) => {
    const [host] = await listHosts(tx, eq(hosts.id, id));
    if (!host) return null;
    const [removed] = await tx.db.delete(hosts).where(eq(hosts.id, id)).returning();
    if (!removed) return null;
    if (removed.ownerId) await followOwner(tx, await reassignOpenRuns(tx, removed.projectId, { host: host.name }));
    tx.announce(CHANGED, hostTopic(id));
    const detail = { name: host.name, project: host.project };
    recordAudit(tx, { action: "host.removed", actor: tx.caller, subject: id, detail });
    return host;
  });
}

export function changeOwnHost(ctx: Context<Agent>, { name, typed, ...change }: OwnHostChange): Promise<Host> {
  const columns = { name, tokenId: ctx.caller.tokenId, ...columnsFor(ctx, change, typed) };
  return transact(ctx, "decisions", async (tx) => {
    const [row] = await tx.db
      .insert(hosts)
      .values({ projectId: tx.caller.projectId, presentAt: tx.clock.date(), ...columns })
      .onConflictDoUpdate({ target: [hosts.projectId, hosts.name], set: columns })
      .returning({ id: hosts.id });
    const [host] = row ? await listHosts(tx, eq(hosts.id, row.id)) : [];
    if (!host) throw new Error("The host was not stored.");
    tx.announce(CHANGED, hostTopic(host.id));
    return host;
  });
}
