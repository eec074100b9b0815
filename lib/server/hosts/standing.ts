import { and, desc, eq, ne, sql } from "drizzle-orm";
import { hosts } from "@/db/schema/hosts";
import { directives } from "@/db/schema/requests";
import { runs, verdicts } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import type { Host, Standing } from "@/lib/protocol/hosts";
import type { StandingQuery } from "@/lib/protocol/operations/hosts";
import type { Run } from "@/lib/protocol/runs";
import type { Agent } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { projectInScope, runInScope } from "@/lib/server/context/scope";
import { selectDirectives } from "@/lib/server/directives/read";
import type { WaitKind } from "@/lib/server/live/wait";
import { waitFor } from "@/lib/server/live/wait";
import { settingsOf } from "@/lib/server/projects/settings";
import { selectRuns } from "@/lib/server/runs/read";
import { listHosts } from "./read";

export const hostTopic = (id: string) => `host:${id}`;

const backAtDesk: WaitKind = {
  name: "host",
  topic: hostTopic,
  // A host that was removed is no longer away.
  poll: async (ctx, ids) => {
    const found = await listHosts(ctx, amongIds(hosts.id, ids));
    return ids.filter((id) => !found.some((host) => host.id === id && host.away));
  },
};

async function hostOf(ctx: Context<Agent>, name: string, seconds: number, signal: AbortSignal): Promise<Host | null> {
  const read = async () =>
    (await listHosts(ctx, and(eq(hosts.projectId, ctx.caller.projectId), eq(hosts.name, name))))[0] ?? null;
  const host = await read();
  if (!host?.away || seconds === 0) return host;
  return waitFor(ctx, { kind: backAtDesk, id: host.id, seconds, signal, read, isDone: (now) => !now?.away });
}

async function latestFailures(ctx: Context, runId: string): Promise<Standing["failures"]> {
  const [latest] = await ctx.db
    .select({ verdict: verdicts.verdict })
    .from(verdicts)
    .where(and(runInScope(ctx, verdicts.runId), eq(verdicts.runId, runId)))
    .orderBy(desc(verdicts.position))
    .limit(1);
  return (latest?.verdict.checks ?? []).filter(({ ok }) => !ok).map(({ name, failing }) => ({ name, failing }));
}

/** A stop lasts until the run reopens, and a pause until it is resumed or the run finishes. */
async function controlOf(ctx: Context, { id, outcome }: Run): Promise<Standing["control"]> {
  const applied = and(eq(directives.runId, id), eq(directives.status, "delivered"), ne(directives.kind, "steer"));
  const latest = (await selectDirectives(ctx, applied)).at(-1) ?? null;
  if (latest?.kind === "stop") return outcome === "cancelled" ? latest : null;
  if (latest?.kind !== "pause") return latest;
  const paused = await ctx.db.$count(
    runs,
    and(projectInScope(ctx, runs.projectId), eq(runs.id, id), sql`${runs.fold} ->> 'paused' = 'true'`),
  );
  return paused > 0 ? latest : null;
}

/** Answers as soon as the host is not away, or after `wait` seconds. */
export async function standingOf(ctx: Context<Agent>, query: StandingQuery, signal: AbortSignal): Promise<Standing> {
  const host = await hostOf(ctx, query.name, query.wait, signal);
  const settings = await settingsOf(ctx, ctx.caller.project);
  const [found] = query.run
    ? await selectRuns(ctx, { where: eq(runs.key, query.run), limit: 1, openFindingsOnly: true })
    : [];
  return {
    away: host?.away ?? false,
    host,
    keepGoing: settings?.keepGoing ?? false,
    run: found?.run ?? null,
    control: found ? await controlOf(ctx, found.run) : null,
    failures: found ? await latestFailures(ctx, found.run.id) : [],
  };
}
