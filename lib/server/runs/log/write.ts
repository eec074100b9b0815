import type { RunSummary } from "@/lib/core/fold/summary";
import { isLive } from "@/lib/core/state/activity";
import type { RaisedFinding } from "@/lib/core/state/findings";
import { causeKey } from "@/lib/core/state/findings";
import type { RunState } from "@/lib/core/state/run-state";
import { FOLD_VERSION } from "@/lib/core/state/run-state";
import { recordAudit } from "@/lib/server/audit/record";
import type { Tx } from "@/lib/server/context/context";
import { asServer, serverState } from "@/lib/server/context/context";
import { runChangedTopic } from "../change-topic";
import type { OpenRun, OpenRuns } from "./append";
import { openRunOf } from "./append";
import { assignOwners } from "./assign-owners";
import type { FoldResult } from "./catch-up";
import { catchUp } from "./catch-up";
import { changeKindOf } from "./change-kind";
import type { LockedRun } from "./lock";
import { lockFreeRuns, lockRun, lockRunsByKey } from "./lock";
import { updateAncestors } from "./parents";
import { drainQueue } from "./queue";
import { noteRecurringErrors } from "./recurring-errors";
import { storeFolds } from "./store";

const LOCK_TRIES = 4;

/** A run that this transaction has locked, once all that was added to its log has been folded. */
export interface FoldedRun extends Pick<OpenRun, "run" | "added"> {
  /** Null if the run has no log, or if a refold needs further transactions to reach its end. */
  state: RunState | null;
  /** The new summary, or null if it has not changed. `run.summary` is the one before. */
  summary: RunSummary | null;
  /** A new version of the fold has gone over old entries. */
  rebuilding: boolean;
  /** An event came that is not an import. */
  heard: boolean;
  /** It has just been put under this parent, and is live and unfinished. */
  joinedParentId: string | null;
  /** It has gained a parent, become live, finished or been reopened. */
  roleChanged: boolean;
}

/** What follows from a fold outside this folder, such as a notification or a pause. It runs in the fold's transaction. */
export type FoldListener = (tx: Tx, folded: FoldedRun[]) => Promise<void>;

/** Set once, by `createServer`. */
export const foldListeners = serverState("fold listeners", (): FoldListener[] => []);

/** Pins the events up to a finish, and again if a late one turns up among them. */
function auditFinish(tx: Tx, { run, state: { finish }, before, summary, rebuilding }: FoldResult): void {
  if (!summary || !finish || (run.summary?.outcome && (rebuilding || finish.digest === before.digest))) return;
  const { outcome, events, digest } = finish;
  const detail = { run: run.key, title: summary.title, outcome, verified: summary.verified, events, digest };
  recordAudit(tx, { action: "run.finished", actor: { kind: "server" }, subject: run.id, runId: run.id, detail });
}

const isUpToDate = ({ run, added }: OpenRun) => added.length === 0 && !run.behind && run.foldVersion === FOLD_VERSION;

async function foldRuns(tx: Tx, open: OpenRun[]): Promise<void> {
  for (const { run } of open) tx.changedProjects.add(run.projectId);
  const results = new Map<OpenRun, FoldResult>();
  for (const one of open) if (!isUpToDate(one)) results.set(one, await catchUp(tx, one));
  if (results.size > 0) await storeFolds(tx, [...results.values()]);
  for (const [{ run, added }, result] of results) {
    const { projectId, id: runId, parentId } = run;
    tx.announce(runChangedTopic({ projectId, runId, parentId, kind: changeKindOf(result, added) }));
  }
  const folded: FoldedRun[] = [];
  const ownerMayChange: string[] = [];
  for (const one of open) {
    const { run, added } = one;
    const result = results.get(one);
    if (!result) {
      folded.push({
        run,
        added,
        state: run.fold,
        summary: null,
        rebuilding: false,
        heard: false,
        joinedParentId: null,
        roleChanged: false,
      });
      continue;
    }
    const { state, summary, behind, heard, rebuilding } = result;
    const linked = await updateAncestors(tx, result);
    await noteRecurringErrors(tx, result);
    if (behind) tx.unsettledRuns.add(run.id);
    auditFinish(tx, result);
    const joinedParentId = linked && !state.finish && state.sources.includes("live") ? run.parentId : null;
    const finishChanged = summary !== null && (summary.state === "finished") !== (run.state === "finished");
    const roleChanged = linked || finishChanged || isLive(state) !== result.before.live;
    const newHost = summary !== null && summary.host !== (run.summary?.host ?? null);
    const reopened = finishChanged && run.state === "finished";
    if (linked || newHost || reopened) ownerMayChange.push(run.id);
    folded.push({ run, added, state: behind ? null : state, summary, rebuilding, heard, joinedParentId, roleChanged });
  }
  await assignOwners(
    tx,
    ownerMayChange,
    open.map(({ run }) => run),
  );
  for (const listener of foldListeners(tx)) await listener(tx, folded);
}

async function writeLocked<T>(tx: Tx, locked: LockedRun[], write: (open: OpenRuns) => Promise<T>): Promise<T> {
  const byKey: OpenRuns = new Map(locked.map((run) => [run.key, { run, added: [], superseded: [] }]));
  if (locked.some(({ mayHaveQueued }) => mayHaveQueued)) await drainQueue(tx, [...byKey.values()]);
  const result = await write(byKey);
  // Read again, since a merge takes out the runs that it has dissolved.
  const open = [...byKey.values()];
  if (open.some(({ run }) => tx.unsettledRuns.has(run.id))) await drainQueue(tx, open);
  await foldRuns(asServer(tx), open);
  return result;
}

/**
 * Locks a project's runs by key, creating those that are new, and calls `write`. Whatever that appends or queues for them
 * is folded before this returns.
 */
export async function writeRuns<T>(
  tx: Tx,
  projectId: string,
  keys: Iterable<string>,
  write: (open: OpenRuns) => Promise<T>,
): Promise<T> {
  const wanted = [...new Set(keys)];
  let locked = await lockRunsByKey(tx, projectId, wanted);
  // A run was merged or deleted while this waited for its lock.
  for (let tries = 1; locked.length < wanted.length && tries < LOCK_TRIES; tries++)
    locked = await lockRunsByKey(tx, projectId, wanted);
  return writeLocked(tx, locked, write);
}

/** The same for those of the runs that exist and that nobody else has locked. It waits for none. */
export async function writeFreeRuns<T>(
  tx: Tx,
  projectId: string,
  keys: string[],
  write: (open: OpenRuns) => Promise<T>,
): Promise<T> {
  return writeLocked(tx, await lockFreeRuns(tx, projectId, keys), write);
}

/** The same for one run that exists. Null if the caller can see no such run. */
export async function writeRun<T>(tx: Tx, id: string, write: (open: OpenRun) => Promise<T>): Promise<T | null> {
  const run = await lockRun(tx, id);
  return run ? writeLocked(tx, [run], (open) => write(openRunOf(open, run.key))) : null;
}

/** The findings that have just made a run stuck. */
export function newlyStuck({ run, state, summary, rebuilding }: FoldedRun): RaisedFinding[] {
  if (!state || !summary) return [];
  // What a new fold finds in old entries is not announced, but an upgrade must not hide what came after them.
  const after = rebuilding ? Date.parse(run.summary?.lastEventAt ?? "") + 1 : -Infinity;
  const isNew = (key: string) => summary.alarms.includes(key) && !run.summary?.alarms.includes(key);
  return state.open.filter((finding) => isNew(causeKey(finding)) && finding.raised.at >= after);
}
