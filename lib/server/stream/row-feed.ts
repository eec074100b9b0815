// Reads the rows of busy runs once for all the Now screens of this process, which update them in place.
import { and, eq } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import { type RowContent, rowOf } from "@/lib/present/run-row";
import { asServer, type Context, type ServerContext, serverState } from "@/lib/server/context/context";
import { seesProject } from "@/lib/server/context/scope";
import { CHANGED } from "@/lib/server/platform/bus";
import { parseChange, type RunChange } from "@/lib/server/runs/change-topic";
import { selectRuns } from "@/lib/server/runs/read";
import { createPacer } from "./pacer";

const GAP_MS = { proof: 1000, activity: 3000 };
/** With more busy runs they take turns, so that neither the read nor the download grows. */
const MOST_ROWS = 40;

export interface RowListener {
  /** By run id, as they were at `at`. */
  onRows(at: number, rows: Record<string, RowContent>): void;
  /** Rows are not enough: a request's card shows the same proof, or the rows could not be read. */
  onStale(): void;
}

const feedOf = serverState("row feed", () => ({ listeners: new Map<RowListener, Context>(), stop: () => {} }));

async function askingAmong(ctx: ServerContext, runIds: string[]): Promise<Set<string>> {
  if (runIds.length === 0) return new Set();
  const rows = await ctx.db
    .select({ runId: requests.runId })
    .from(requests)
    .where(and(amongIds(requests.runId, runIds), eq(requests.status, "pending")));
  return new Set(rows.map(({ runId }) => runId));
}

async function readRows(ctx: ServerContext, changes: RunChange[]) {
  const ids = changes.map(({ runId }) => runId);
  const proven = changes.flatMap(({ kind, runId }) => (kind === "proof" ? runId : []));
  const found = await selectRuns(ctx, { where: amongIds(runs.id, ids), limit: ids.length, openFindingsOnly: true });
  return { rows: new Map(found.map(({ run }) => [run.id, rowOf(run)])), asking: await askingAmong(ctx, proven) };
}

async function sendRows(ctx: ServerContext, changes: RunChange[]): Promise<void> {
  const at = ctx.clock.now();
  const read = await readRows(ctx, changes).catch((error) => ctx.log.warn({ err: error }, "Rows could not be read"));
  for (const [listener, { caller }] of feedOf(ctx).listeners) {
    const ids = changes.flatMap(({ projectId, runId }) => (seesProject(caller, projectId) ? runId : []));
    if (ids.length === 0) continue;
    if (!read || ids.some((id) => read.asking.has(id))) listener.onStale();
    if (read) listener.onRows(at, Object.fromEntries([...read.rows].filter(([id]) => ids.includes(id))));
  }
}

function startFeed(ctx: ServerContext): () => void {
  let sending = Promise.resolve();
  const stops = Object.entries(GAP_MS).flatMap(([kind, gapMs]) => {
    /** By run id, the one that has waited longest first. */
    const waiting = new Map<string, RunChange>();
    const pacer = createPacer(() => {
      const changes = [...waiting.values()].slice(0, MOST_ROWS);
      for (const { runId } of changes) waiting.delete(runId);
      if (waiting.size > 0) pacer.ask(gapMs);
      // One read at a time, so that an older row never follows a newer one.
      sending = sending.then(() => sendRows(ctx, changes));
    });
    const leave = ctx.bus.on(CHANGED, (given) => {
      const change = parseChange(given);
      if (!change.kind || change.kind !== kind) return;
      waiting.set(change.runId, change);
      pacer.ask(gapMs);
    });
    return [leave, pacer.cancel];
  });
  return () => {
    for (const stop of stops) stop();
  };
}

/** Gives the listener the rows that the caller may see. Returns the function that stops it. */
export function followRows(ctx: Context, listener: RowListener): () => void {
  const feed = feedOf(ctx);
  if (feed.listeners.size === 0) feed.stop = startFeed(asServer(ctx));
  feed.listeners.set(listener, ctx);
  return () => {
    if (feed.listeners.delete(listener) && feed.listeners.size === 0) feed.stop();
  };
}
