import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isAlive } from "@/cli/machine/is-alive";
import { nameFor, pathsIn, readState, startsFolder, worktreeFolder, writeState } from "./state";

/** A run in a worktree. `activeAt` is when it last could have changed a file. */
export interface Presence {
  key: string;
  state: "working" | "resting" | "ended";
  startedAt: number;
  activeAt: number;
  /** The agent's process, which shows that a run has gone without a word. */
  pid?: number;
}

/** With no process to look at, a run that has been quiet this long is taken to have gone. */
const GONE_AFTER_MS = 12 * 3_600_000;

export const startFile = (key: string) => join(startsFolder(), nameFor(key));
const presenceFolder = (root: string) => join(worktreeFolder(root), "runs");

/** The top of the worktree that a run began in. */
export const worktreeOfRun = (key: string) => readState<{ root?: string }>(startFile(key))?.root;

/** For a key that is used again: a start in another folder says nothing of the work in this one. */
export function forgetStartOutside(key: string, root: string | undefined): void {
  if (existsSync(startFile(key)) && worktreeOfRun(key) !== root) rmSync(startFile(key), { force: true });
}

function mark(key: string, state: Presence["state"], pid?: number): void {
  const root = worktreeOfRun(key);
  if (!root) return;
  const file = join(presenceFolder(root), nameFor(key));
  const last = readState<Presence>(file);
  const now = Date.now();
  const activeAt = state === "working" || last?.state === "working" ? now : (last?.activeAt ?? now);
  const known = last?.state === "ended" ? undefined : last?.pid;
  writeState(file, { key, state, startedAt: last?.startedAt ?? now, activeAt, pid: pid ?? known } satisfies Presence);
}

/**
 * Call it at each prompt and each tool call: it starts no program. Without it, a file that the agent creates while a
 * check runs would be taken for that check's output.
 */
export const markWorking = (key: string, pid?: number) => mark(key, "working", pid);
/** Call it when a turn has ended, before any checks. */
export const markResting = (key: string) => mark(key, "resting");
export const markEnded = (key: string) => mark(key, "ended");

const runsIn = (root: string): Presence[] =>
  pathsIn(presenceFolder(root)).flatMap((file) => (file.endsWith(".tmp") ? [] : (readState<Presence>(file) ?? [])));

function isOpen({ state, pid, activeAt }: Presence): boolean {
  return state !== "ended" && (pid ? isAlive(pid) : Date.now() - activeAt < GONE_AFTER_MS);
}

/** The other runs that are open in a worktree, or have worked there since this one began. */
export function sharersOf(key: string, root: string): string[] {
  const runs = runsIn(root);
  const since = runs.find((run) => run.key === key)?.startedAt ?? 0;
  return runs.filter((run) => run.key !== key && (run.activeAt > since || isOpen(run))).map((run) => run.key);
}

/** The open run of a worktree: one that is at work before one that rests, and then the latest. */
export function runWorkingIn(root: string): string | undefined {
  const rank = ({ state }: Presence) => Number(state === "working");
  return runsIn(root)
    .filter(isOpen)
    .sort((a, b) => rank(b) - rank(a) || b.activeAt - a.activeAt)[0]?.key;
}

/** Whether an agent may have changed files since then. The runs in `waiting` are held by the caller, unless they act. */
export function agentWorkedSince(root: string, since: number, waiting: string[]): boolean {
  return runsIn(root).some(
    (run) => run.activeAt > since || (run.state === "working" && !waiting.includes(run.key) && isOpen(run)),
  );
}
