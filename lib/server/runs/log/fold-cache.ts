// Four fifths of a fold are its memory of steps and checks, which only the fold reads. While one server takes a run's
// events one by one, it keeps those in its cache and stores the rest. Whoever lacks them folds them again from the last
// checkpoint, so nothing depends on the cache.

import { randomUUID } from "node:crypto";
import { desc, eq } from "drizzle-orm";
import { checkpoints, type runs, type StoredFold } from "@/db/schema/runs";
import { fold } from "@/lib/core/fold/fold";
import { FOLD_VERSION, newRunState, type RunState } from "@/lib/core/state/run-state";
import { serverState, type Tx } from "@/lib/server/context/context";
import { eachInTurns } from "@/lib/server/platform/scheduler";
import { type OwnPrices, pricesWith } from "@/lib/server/price-lookup/price-of";
import { readEntries } from "../entries";

/** Servers that share a run's events would mostly miss, so one must have stored this many folds in a row. */
const STREAK_TO_CACHE = 4;
const KEPT_RUNS = 1000;

type Parts = Pick<RunState, "steps" | "progress">;
type Row = Pick<typeof runs.$inferSelect, "id" | "fold" | "foldVersion"> & { ownPrices: OwnPrices };

/** What this server last stored for a run. */
interface Entry {
  position: number;
  streak: number;
  /** `id` is also in the stored fold, and is new at every write. */
  cached?: { id: string; parts: Parts };
}

const cacheOf = serverState("fold cache", () => new Map<string, Entry>());

function keepAfterCommit(tx: Tx, runId: string, entry: Entry): void {
  tx.afterCommit(() => {
    const cache = cacheOf(tx);
    cache.set(runId, entry);
    const [oldest] = cache.keys();
    if (oldest && cache.size > KEPT_RUNS) cache.delete(oldest);
  });
}

async function refoldParts(tx: Tx, run: Row, stored: StoredFold): Promise<Parts> {
  const [checkpoint] = await tx.db
    .select({ state: checkpoints.state })
    .from(checkpoints)
    .where(eq(checkpoints.runId, run.id))
    .orderBy(desc(checkpoints.position))
    .limit(1);
  const state = checkpoint?.state ?? newRunState();
  // With the settings of the stored fold, so that a change since then is still noticed.
  state.progress.levels = stored.cached?.levels;
  state.warnOnly = stored.warnOnly;
  const entries = await readEntries(tx, run.id, { after: state.place, limit: stored.position - state.position });
  const priceOf = pricesWith(run.ownPrices);
  await eachInTurns(entries, (entry) => fold(state, entry, priceOf));
  return { steps: state.steps, progress: state.progress };
}

/** The whole fold of a run that has just been locked, and how many times in a row this server has stored it. */
export async function loadFold(tx: Tx, run: Row): Promise<{ fold: RunState | null; streak: number }> {
  const entry = cacheOf(tx).get(run.id);
  // Folding changes the parts in place, so they return to the cache only if the transaction commits.
  cacheOf(tx).delete(run.id);
  // Another version's fold is about to be rebuilt.
  if (!run.fold || run.foldVersion !== FOLD_VERSION) return { fold: run.fold as RunState | null, streak: 0 };
  const { cached, ...stored } = run.fold;
  const own = entry?.position === stored.position && entry.cached?.id === cached?.id ? entry : undefined;
  if (own) keepAfterCommit(tx, run.id, own);
  const parts = cached && (own?.cached?.parts ?? (await refoldParts(tx, run, run.fold)));
  return { fold: Object.assign(stored, parts) as RunState, streak: own?.streak ?? 0 };
}

/** What to store of a fold. With `whole`, nothing is left to the cache. */
export function foldToStore(tx: Tx, run: { id: string; streak: number }, state: RunState, whole: boolean): StoredFold {
  const entry = { position: state.position, streak: run.streak + 1 };
  if (whole || run.streak < STREAK_TO_CACHE) {
    keepAfterCommit(tx, run.id, entry);
    return state;
  }
  const { steps, progress, ...rest } = state;
  const id = randomUUID();
  keepAfterCommit(tx, run.id, { cached: { id, parts: { steps, progress } }, ...entry });
  return { cached: { id, levels: progress.levels }, ...rest };
}
