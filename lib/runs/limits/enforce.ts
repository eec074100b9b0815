import { and, eq, isNotNull, ne, sql } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import { type LimitState, runs } from "@/db/schema/runs";
import type { Tx } from "@/db/transact";
import { isLive } from "@/lib/diagnosis/activity";
import { causeKey } from "@/lib/diagnosis/findings";
import { effectiveLimits, type SetLimits, type Spent, standingOf, WARN_AT } from "@/lib/diagnosis/limits";
import type { RunState } from "@/lib/diagnosis/state";
import type { RunLimits } from "@/lib/protocol/events";
import { lineOf } from "../family";
import { closeRequests } from "../log/close-requests";
import type { LockedRun } from "../log/lock";
import { queueNotes } from "../log/queue";
import { askToGoOn, direct, limitQuestion, type Question, type Subject, stuckQuestion, takeAnswer } from "./hold";
import { clockRuns, costLags, spentBy } from "./spent";

export const NO_LIMIT_STATE: LimitState = { set: null, standing: null, hold: null, stopping: false };

type Limited = Pick<LockedRun, "parentId" | "projectSettings" | "limitState">;

/** A project's defaults are for runs without a parent, since a limit counts descendants in. */
function setFor({ parentId, projectSettings }: Limited, own: SetLimits | null | undefined): SetLimits {
  return own ?? { limits: (!parentId && projectSettings.limits) || {}, overruled: {} };
}

export const limitsOf = (run: Limited, state: RunState) =>
  effectiveLimits(state.facts.limits, setFor(run, run.limitState?.set));

/** The runs above this one whose limits its spending counts toward. */
export async function limitedAncestors(tx: Tx, run: LockedRun): Promise<string[]> {
  if (!run.parentId) return [];
  const rows = await tx
    .select({ id: runs.id })
    .from(runs)
    .where(and(sql`${runs.id} in ${lineOf(run.parentId)}`, isNotNull(runs.limitState), ne(runs.state, "finished")));
  return rows.map(({ id }) => id);
}

function raised({ run, state }: Subject, kept: LimitState, raise: RunLimits): SetLimits {
  const { limits, overruled } = setFor(run, kept.set);
  const passed = Object.keys(raise).map((measure) => [measure, state.facts.limits[measure as keyof RunLimits]]);
  return { limits: { ...limits, ...raise }, overruled: { ...overruled, ...Object.fromEntries(passed) } };
}

/** Acts on a person's answer to a hold. Says whether the run is still paused by it, with nobody asked. */
async function actOnAnswer(tx: Tx, subject: Subject, kept: LimitState): Promise<boolean> {
  const { hold } = kept;
  const answer = hold && (await takeAnswer(tx, hold.requestId));
  if (!hold || answer?.status === "pending") return false;
  kept.hold = null;
  const decision = answer?.decision;
  if (!decision) return true;
  if (decision.outcome === "rejected") {
    kept.stopping = true;
    await direct(tx, subject, { kind: "stop", text: decision.note }, decision.by.name);
    return false;
  }
  if (hold.raise) {
    kept.set = raised(subject, kept, hold.raise);
    const { run, audits } = subject;
    const detail = { run: run.key, limits: kept.set.limits, request: hold.requestId };
    audits.push({ action: "limits.changed", actor: { kind: "server" }, subject: run.id, runId: run.id, detail });
  }
  if (decision.note) await direct(tx, subject, { kind: "steer", text: decision.note }, decision.by.name);
  return true;
}

/** Pauses and asks, or lets the run go on. */
async function holdOrRelease(tx: Tx, subject: Subject, kept: LimitState, question: Question | null, paused: boolean) {
  if (kept.hold?.raise && !question?.raise) {
    const closedReason = "The limit was changed.";
    const closed = await closeRequests(tx, eq(requests.id, kept.hold.requestId), { status: "withdrawn", closedReason });
    // If a decision got there first, the next settling acts on it.
    if (closed.length === 0) return;
    kept.hold = null;
    paused = true;
  }
  if (kept.hold || kept.stopping) return;
  if (question) {
    if (!paused)
      await direct(tx, subject, { kind: "pause", text: question.raise ? "A limit was reached." : "The run is stuck." });
    kept.hold = { requestId: await askToGoOn(tx, subject, question), raise: question.raise };
  } else if (paused) await direct(tx, subject, { kind: "resume" });
}

function nextCheck(limits: RunLimits, { minutes }: Spent, state: RunState): Date | null {
  if (!limits.minutes || minutes === null || minutes >= limits.minutes || !clockRuns(state)) return null;
  const mark = minutes < limits.minutes * WARN_AT ? limits.minutes * WARN_AT : limits.minutes;
  return new Date(Date.now() + Math.min(Math.ceil((mark - minutes) * 60_000), 86_400_000));
}

/**
 * Compares a run with its limits, and pauses it to ask a person when it reaches one, or when it gets stuck and its
 * project says so. `alarms` are its new ones. Gives the runs to settle.
 */
export async function enforceLimits(tx: Tx, subject: Subject, alarms: string[]): Promise<string[]> {
  const { run, state } = subject;
  const stuck =
    run.projectSettings.pauseWhenStuck && state.open.find((one) => one.looping && alarms.includes(causeKey(one)));
  if (!run.limitState && !run.limitCheckAt && !stuck && Object.keys(limitsOf(run, state)).length === 0) return [];

  const before = run.limitState ?? NO_LIMIT_STATE;
  const kept = { ...before };
  let limitCheckAt: Date | null = null;
  const onlyImported = state.sources.length > 0 && state.sources.every((source) => source === "import");
  if (state.finish || onlyImported) Object.assign(kept, { hold: null, stopping: false });
  else {
    const paused = await actOnAnswer(tx, subject, kept);
    const spent = await spentBy(tx, run.id, state);
    const standing = standingOf(limitsOf({ ...run, limitState: kept }, state), spent);
    if (standing.limits.costUsd && spent.costUsd !== null && costLags(state)) standing.blind.push("costUsd");
    if (JSON.stringify(standing) !== JSON.stringify(kept.standing)) {
      kept.standing = standing;
      await queueNotes(tx, [{ runId: run.id, note: { type: "limit", standing } }]);
    }
    const question =
      standing.over.length > 0 ? limitQuestion(standing, spent) : stuck ? stuckQuestion(stuck.summary) : null;
    // Traces cannot be told to pause. They get the finding alone.
    if (isLive(state)) await holdOrRelease(tx, subject, kept, question, paused);
    limitCheckAt = nextCheck(standing.limits, spent, state);
  }
  const changed = JSON.stringify(kept) !== JSON.stringify(before);
  if (changed || limitCheckAt || run.limitCheckAt)
    await tx.update(runs).set({ limitState: kept, limitCheckAt }).where(eq(runs.id, run.id));
  return changed ? [run.id] : [];
}
