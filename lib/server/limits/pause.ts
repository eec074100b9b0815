// A run stays paused for as long as anything holds it: a person, its own hold, that of a run above it, or its
// project's daily budget.

import { and, desc, eq, ne } from "drizzle-orm";
import { directives } from "@/db/schema/requests";
import type { LimitState } from "@/db/schema/runs";
import type { RunState } from "@/lib/core/state/run-state";
import { recordAudit } from "@/lib/server/audit/record";
import type { Tx } from "@/lib/server/context/context";
import { runInScope } from "@/lib/server/context/scope";
import { BUDGET_PAUSE, LIMIT_PAUSE, queueFor, SERVER_NAME, unfinishedDescendants } from "@/lib/server/directives/queue";
import type { LockedRun } from "../runs/log/lock";

export type HeldFor = NonNullable<LimitState["heldFor"]>;

const AUTOMATIC = {
  limit: LIMIT_PAUSE,
  budget: BUDGET_PAUSE,
  stuck: { ...LIMIT_PAUSE, text: "The run is stuck." },
  person: { ...LIMIT_PAUSE, text: "A person has paused the run." },
  nothing: { kind: "resume", text: undefined, by: SERVER_NAME, automatic: true },
} as const;

/** Why these runs' own holds keep them, and all below them, paused. */
export function heldForOf(states: (LimitState | null)[]): HeldFor | undefined {
  const held = states.filter((state) => state?.hold || state?.stopping);
  if (held.length === 0) return undefined;
  return held.some((state) => state?.standing?.over.length) ? "limit" : "stuck";
}

export function auditDirective(
  tx: Tx,
  run: Pick<LockedRun, "id" | "key">,
  id: string,
  sent: { kind: string; text?: string | null },
): void {
  const detail = { run: run.key, kind: sent.kind, text: sent.kind === "steer" ? undefined : sent.text };
  recordAudit(tx, { action: "directive.sent", actor: { kind: "server" }, subject: id, runId: run.id, detail });
}

export async function pauseWithDescendants(tx: Tx, run: LockedRun, reason: HeldFor): Promise<void> {
  const id = await queueFor(tx, run, await unfinishedDescendants(tx, run.id), AUTOMATIC[reason]);
  auditDirective(tx, run, id, AUTOMATIC[reason]);
}

/** What the run has been told, and has not forgotten by finishing since. */
export async function controlsOf(tx: Tx, runId: string, { paused, lastFinish }: RunState) {
  const { kind, automatic, status, createdAt } = directives;
  const sent = await tx.db
    .select({ kind, automatic, status, createdAt })
    .from(directives)
    .where(
      and(runInScope(tx, directives.runId), eq(directives.runId, runId), ne(kind, "steer"), ne(status, "cancelled")),
    )
    .orderBy(desc(directives.number));
  const { at = 0, receivedAt = 0 } = lastFinish ?? {};
  const since = (time: number, one: (typeof sent)[number]) =>
    one.status === "queued" || one.createdAt.getTime() >= time;
  const switches = sent.filter(({ kind }) => kind !== "stop");
  const [latest, byPerson] = [switches[0], switches.find(({ automatic }) => !automatic)];
  // A finish may have come at any time between its date and its arrival. Each doubt is settled in favour of a pause.
  const toldToPause = latest?.kind === "pause" && (paused || since(receivedAt, latest));
  return {
    toldToPause,
    pausedByPerson:
      byPerson?.kind === "pause" && (since(Math.min(at, receivedAt), byPerson) || (byPerson === latest && toldToPause)),
    resumedBy: latest?.kind === "resume" ? (latest.automatic ? "server" : "person") : null,
    toldToStop: sent.some((one) => one.kind === "stop" && since(receivedAt, one)),
  };
}

/** Pauses or resumes this one run, if what it was last told is not what holds. `ownHold`: its own hold is the cause. */
export async function alignPause(
  tx: Tx,
  run: LockedRun,
  state: RunState,
  heldFor: HeldFor | undefined,
  ownHold: boolean,
) {
  const { toldToPause, pausedByPerson, resumedBy } = await controlsOf(tx, run.id, state);
  let reason: keyof typeof AUTOMATIC | undefined;
  if (toldToPause) reason = heldFor || pausedByPerson ? undefined : "nothing";
  // A person may let a stuck run go on by resuming it. A limit or a budget has to be raised.
  else if (heldFor && (heldFor !== "stuck" || resumedBy !== "person")) reason = heldFor;
  // A person's pause takes no lock on the run, so it can commit just before the server's resume.
  else if (pausedByPerson && resumedBy === "server") reason = "person";
  if (!reason) return;
  const id = await queueFor(tx, run, [], AUTOMATIC[reason]);
  if (ownHold) auditDirective(tx, run, id, AUTOMATIC[reason]);
}
