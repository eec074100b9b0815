import { eq } from "drizzle-orm";
import { hosts } from "@/db/schema/hosts";
import { isId } from "@/db/sql";
import { transact } from "@/db/transact";
import { CHANGED } from "@/db/wake";
import type { Agent, Person } from "@/lib/access/caller";
import { recordAudit } from "@/lib/audit/record";
import type { Host, HostChange, OwnHostChange } from "@/lib/protocol/hosts";
import { describeHost, listHosts } from "./read";
import { hostTopic } from "./standing";

function columnsFor({ away, awayAfterMinutes }: HostChange, typed = false) {
  // Otherwise a host that went away by itself could not be switched back.
  const present = typed || away === false;
  return {
    ...(away !== undefined && { switchedAway: away }),
    ...(awayAfterMinutes !== undefined && { awayAfterMinutes: awayAfterMinutes || null }),
    ...(present && { presentAt: new Date() }),
  };
}

/** Changes the host with this id, or with none, every host. Gives the hosts as they now are. */
export async function changeHosts(person: Person, id: string | null, change: HostChange): Promise<Host[]> {
  if (id !== null && !isId(id)) return [];
  const which = id === null ? undefined : eq(hosts.id, id);
  const columns = columnsFor(change);
  if (Object.keys(columns).length === 0) return listHosts(which);
  return transact("decisions", async (tx) => {
    await tx.update(hosts).set(columns).where(which);
    const changed = await listHosts(which, tx);
    if (changed.length === 0) return [];
    tx.announce(CHANGED, ...changed.map((host) => hostTopic(host.id)));
    const detail = { hosts: changed.map(({ name }) => name), ...change };
    await recordAudit(tx, { action: "host.changed", actor: person, subject: id ?? "all", detail });
    return changed;
  });
}

export function changeOwnHost(agent: Agent, { name, typed, ...change }: OwnHostChange): Promise<Host> {
  const columns = { name, ...columnsFor(change, typed) };
  return transact("decisions", async (tx) => {
    const [row] = await tx
      .insert(hosts)
      .values({ projectId: agent.projectId, presentAt: new Date(), ...columns })
      .onConflictDoUpdate({ target: [hosts.projectId, hosts.name], set: columns })
      .returning();
    if (!row) throw new Error("The host was not stored.");
    tx.announce(CHANGED, hostTopic(row.id));
    return describeHost(row, agent.project);
  });
}
