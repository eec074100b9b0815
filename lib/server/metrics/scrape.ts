import { count, eq, isNull, min, ne } from "drizzle-orm";
import { Gauge, Registry } from "prom-client";
import { outbox } from "@/db/schema/outbox";
import { requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { RUN_STATES } from "@/lib/protocol/runs";
import type { Context, ServerContext } from "@/lib/server/context/context";
import { databaseAnswers } from "./health";
import { instruments } from "./responses";

const secondsSince = (ctx: Context, moment?: Date | null) =>
  moment ? Math.max(0, ctx.clock.now() - moment.getTime()) / 1000 : 0;

/** Prometheus's text format. With the database away, what it would have told is left out, not given as zero. */
export async function scrape(ctx: ServerContext): Promise<string> {
  const registry = new Registry();
  const gauge = (name: string, help: string, labelNames: string[] = []) =>
    new Gauge({ name: `loopwatch_${name}`, help, labelNames, registers: [registry] });

  const up = await databaseAnswers(ctx);
  gauge("database_up", "1 when the database answers").set(Number(up));
  const hears = ctx.database.hears?.();
  if (hears !== undefined) gauge("database_listening", "1 when LISTEN passed its latest self-test").set(Number(hears));
  if (up) {
    const [byState, [pending], [notices], behind] = await Promise.all([
      ctx.db
        .select({ state: runs.state, runs: count() })
        .from(runs)
        .where(ne(runs.state, "finished"))
        .groupBy(runs.state),
      ctx.db
        .select({ count: count(), oldest: min(requests.createdAt) })
        .from(requests)
        .where(eq(requests.status, "pending")),
      ctx.db
        .select({ oldest: min(outbox.createdAt) })
        .from(outbox)
        .where(isNull(outbox.handledAt)),
      ctx.db.$count(runs, eq(runs.behind, true)),
    ]);
    const states = gauge("runs", "Unfinished runs", ["state"]);
    for (const state of RUN_STATES.filter((one) => one !== "finished"))
      states.set({ state }, byState.find((row) => row.state === state)?.runs ?? 0);
    gauge("pending_requests", "Requests that wait for a person").set(pending?.count ?? 0);
    gauge("oldest_pending_request_seconds", "How long the oldest has waited").set(secondsSince(ctx, pending?.oldest));
    gauge("oldest_outbox_entry_seconds", "Age of the oldest news not yet taken up").set(
      secondsSince(ctx, notices?.oldest),
    );
    gauge("runs_behind", "Runs whose diagnosis has yet to catch up with their events").set(behind);
  }
  return `${await registry.metrics()}\n${await instruments(ctx).registry.metrics()}`;
}
