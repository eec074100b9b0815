import { and, eq, ne } from "drizzle-orm";
import { settings } from "@/db/schema/access";
import { runs } from "@/db/schema/runs";
import { anyRow } from "@/db/sql";
import { playDemo } from "@/lib/demo/play";
import type { Agent } from "@/lib/server/context/caller";
import type { Context, ServerContext } from "@/lib/server/context/context";
import { asServer, serverState } from "@/lib/server/context/context";
import { ingestEvents } from "@/lib/server/ingest/ingest-events";
import { deleteSetting, readSetting, saveSetting } from "@/lib/server/settings/values";
import { DEMO_PROJECT, resetDemo } from "./project";

/** A demo that no server has renewed for this long has lost its agents. */
const LEASE_MS = 10_000;
const LEASE = "demo.lease";
const ENDED = "The demo ended when the server stopped. Remove it, or play it again.";

/** The demo projects whose agents run in this process. */
const playingHere = serverState("demos", () => new Set<string>());

const renewLease = (ctx: Context, projectId: string) =>
  saveSetting(ctx, LEASE, { projectId, until: ctx.clock.now() + LEASE_MS });

/** Plays the demo's agents inside the server. They use the public API, as those of `loopwatch demo` do. */
export async function playDemoHere(ctx: Context): Promise<{ project: string }> {
  // As the server, since the token never leaves it.
  const { project, projectId, token } = await resetDemo(asServer(ctx), ctx.caller);
  playingHere(ctx).add(projectId);
  await renewLease(ctx, projectId);
  playDemo({ url: ctx.config.localUrl, token })
    .catch((error: unknown) => ctx.log.warn({ err: error }, "The demo failed"))
    .finally(() => playingHere(ctx).delete(projectId));
  return { project };
}

/** Finishes the runs of a demo whose agents died with their server, so that its cards take no decision in vain. */
export async function sweepDemo(ctx: ServerContext): Promise<void> {
  const lease = await readSetting<{ projectId: string; until: number }>(ctx, LEASE);
  if (!lease) return;
  const { projectId, until } = lease;
  if (playingHere(ctx).has(projectId)) return renewLease(ctx, projectId);
  if (until > ctx.clock.now()) return;
  const left = await ctx.db
    .select({ key: runs.key })
    .from(runs)
    .where(and(eq(runs.projectId, projectId), ne(runs.state, "finished")));
  const agent: Agent = { ...ctx.caller, kind: "agent", tokenId: LEASE, projectId, project: DEMO_PROJECT };
  const finish = { type: "run.finished", outcome: "cancelled", summary: ENDED };
  await ingestEvents(
    { ...ctx, caller: agent },
    left.map(({ key }) => ({ value: { ...finish, run: key } })),
  );
  await deleteSetting(ctx, LEASE, lease);
}

export const anyDemoLease = () => anyRow(settings, eq(settings.key, LEASE));
