import type { AgentRequest } from "../requests";
import type { Run } from "../runs";
import { plural } from "../text";
import { alarmOf } from "./run";

/** A top-level run, and the member of its family that needs attention, which may be itself. */
export interface Trouble {
  root: Run;
  run: Run;
  /** Other members in the same state. */
  others: number;
}

export interface Triage {
  stuck: Trouble[];
  silentHosts: { host: string; runs: Run[] }[];
  stopped: Trouble[];
  working: { run: Run; children: number }[];
  idle: Run[];
}

const SILENT_TOGETHER = 3;

/** The topmost ancestor that is still going. */
export function rootOf(run: Run, byId: Map<string, Run>): Run {
  const line = new Set([run]);
  let root = run;
  for (let up = byId.get(run.parentId ?? ""); up && up.state !== "finished" && !line.has(up); ) {
    line.add(up);
    root = up;
    up = byId.get(up.parentId ?? "");
  }
  return root;
}

function groupBy<T, K>(items: T[], keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

const needsWord = ({ state, idle }: Run) =>
  state === "paused" || (state === "idle" && (idle?.reason === "needs_person" || idle?.reason === "unexplained"));

function troubleIn(root: Run, members: Run[]): Trouble | null {
  const run = members.includes(root) ? root : members[0];
  return run ? { root, run, others: members.length - 1 } : null;
}

/** By start, which never changes, so that rows keep their places while agents report. */
const byStart = (a: Run, b: Run) => (a.startedAt ?? "").localeCompare(b.startedAt ?? "") || a.id.localeCompare(b.id);

/** Gives each family of unfinished runs one place on the Now screen. One that only waits has its request's card. */
export function triage(runs: Run[], requests: AgentRequest[]): Triage {
  const byId = new Map(runs.map((run) => [run.id, run]));
  const asking = new Set(requests.filter((one) => one.status === "pending" && one.blocking).map((one) => one.runId));
  const going = runs.filter(({ state }) => state !== "finished").sort(byStart);
  const sorted: Triage = { stuck: [], silentHosts: [], stopped: [], working: [], idle: [] };
  for (const [root, family] of groupBy(going, (run) => rootOf(run, byId))) {
    const stuck = troubleIn(
      root,
      family.filter(({ state }) => state === "stuck"),
    );
    const stopped = troubleIn(root, family.filter(needsWord));
    if (stuck) sorted.stuck.push(stuck);
    else if (family.some(({ id, state }) => state === "waiting" || asking.has(id))) continue;
    else if (stopped) sorted.stopped.push(stopped);
    else if (family.every(({ state }) => state === "idle")) sorted.idle.push(root);
    else sorted.working.push({ run: root, children: family.length - 1 });
  }
  const silent = sorted.stuck.filter(({ run }) => alarmOf(run)?.reason === "silent");
  for (const [host, together] of groupBy(silent, ({ root, run }) => run.host ?? root.host)) {
    if (!host || together.length < SILENT_TOGETHER) continue;
    sorted.silentHosts.push({ host, runs: together.map(({ root }) => root) });
    sorted.stuck = sorted.stuck.filter((one) => !together.includes(one));
  }
  return sorted;
}

/** The Now screen in one line. */
export function headline(pending: number, { stuck, silentHosts, stopped, working }: Triage, lapses = 0): string {
  const allStuck = silentHosts.reduce((sum, { runs }) => sum + runs.length, stuck.length);
  const parts = [
    pending > 0 && `${pending} ${pending === 1 ? "needs" : "need"} you`,
    allStuck > 0 && `${allStuck} ${allStuck === 1 ? "is" : "are"} stuck`,
    stopped.length > 0 && `${stopped.length} ${stopped.length === 1 ? "has" : "have"} stopped`,
    lapses > 0 && `${plural(lapses, "schedule")} went wrong`,
  ].filter(Boolean);
  if (parts.length > 0) return parts.slice(0, 2).join(", ");
  return working.length > 0 ? `Nothing needs you, ${working.length} working` : "Nothing needs you";
}
