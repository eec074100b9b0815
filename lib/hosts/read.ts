import { eq, type SQL } from "drizzle-orm";
import { type Db, db } from "@/db/database";
import { projects } from "@/db/schema/access";
import { hosts } from "@/db/schema/hosts";
import type { Host } from "@/lib/protocol/hosts";

/** Going away by itself is read from the clock, so it needs no sweep. */
export function describeHost(row: typeof hosts.$inferSelect, project: string): Host {
  const { id, name, awayAfterMinutes, presentAt } = row;
  const quiet = awayAfterMinutes !== null && Date.now() - presentAt.getTime() >= awayAfterMinutes * 60_000;
  const awayBy = row.switchedAway ? "switch" : quiet ? "quiet" : null;
  return { id, name, project, away: awayBy !== null, awayBy, awayAfterMinutes, presentAt: presentAt.toISOString() };
}

/** The hosts that match, or all of them, by name. */
export async function listHosts(where?: SQL, from: Db = db()): Promise<Host[]> {
  const rows = await from
    .select({ row: hosts, project: projects.name })
    .from(hosts)
    .innerJoin(projects, eq(projects.id, hosts.projectId))
    .where(where)
    .orderBy(hosts.name, projects.name);
  return rows.map(({ row, project }) => describeHost(row, project));
}
