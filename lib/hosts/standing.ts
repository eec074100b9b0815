import { and, desc, eq, ne, sql } from "drizzle-orm";
import { db } from "@/db/database";
import { hosts } from "@/db/schema/hosts";
import { directives } from "@/db/schema/requests";
import { runs, verdicts } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import type { Agent } from "@/lib/access/caller";
import { selectDirectives } from "@/lib/directives/read";
import { type Watch, waitFor } from "@/lib/live/wait";
import { settingsOf } from "@/lib/projects/settings";
import type { Host, Standing } from "@/lib/protocol/hosts";
import type { StandingQuery } from "@/lib/protocol/operations/hosts";
import type { Run } from "@/lib/protocol/runs";
import { selectRuns } from "@/lib/runs/read";
import { listHosts } from "./read";

export const hostTopic = (id: string) => `host:${id}`;

const backAtDesk: Watch = {
  name: "host",
  topic: hostTopic,
  poll: async (ids) => (await listHosts(amongIds(hosts.id, ids))).filter(({ away }) => !away).map(({ id }) => id),
};

async function hostOf(agent: Agent, name: string, seconds: number, signal: AbortSignal): Promise<Host | null> {
  const read = async () =>
    (await listHosts(and(eq(hosts.projectId, agent.projectId), eq(hosts.name, name))))[0] ?? null;
  const host = await read();
  if (!host?.away || seconds === 0) return host;
  return waitFor({ watch: backAtDesk, id: host.id, seconds, signal, read, isDone: (now) => !now?.away });
}

async function latestFailures(runId: string): Promise<Standing["failures"]> {
  const [latest] = await db()
    .select({ verdict: verdicts.verdict })
    .from(verdicts)
    .where(eq(verdicts.runId, runId))
    .orderBy(desc(verdicts.position))
    .limit(1);
  return (latest?.verdict.checks ?? []).filter(({ ok }) => !ok).map(({ name, failing }) => ({ name, failing }));
}

/** A stop lasts until the run reopens, and a pause until it is resumed or the run finishes. */
async function controlOf({ id, outcome }: Run): Promise<Standing["control"]> {
  const applied = and(eq(directives.runId, id), eq(directives.status, "delivered"), ne(directives.kind, "steer"));
  const latest = (await selectDirectives(applied)).at(-1) ?? null;
  if (latest?.kind === "stop") return outcome === "cancelled" ? latest : null;
  if (latest?.kind !== "pause") return latest;
  const paused = await db().$count(runs, and(eq(runs.id, id), sql`${runs.fold} ->> 'paused' = 'true'`));
  return paused > 0 ? latest : null;
}

/** Answers as soon as the host is not away, or after `wait` seconds. */
export async function standingOf(agent: Agent, query: StandingQuery, signal: AbortSignal): Promise<Standing> {
  const host = await hostOf(agent, query.name, query.wait, signal);
  const settings = await settingsOf(agent.project);
  const [found] = query.run
    ? await selectRuns(agent, { where: eq(runs.key, query.run), limit: 1, openFindingsOnly: true })
    : [];
  return {
    away: host?.away ?? false,
    host,
    keepGoing: settings?.keepGoing ?? false,
    run: found?.run ?? null,
    control: found ? await controlOf(found.run) : null,
    failures: found ? await latestFailures(found.run.id) : [],
  };
}
