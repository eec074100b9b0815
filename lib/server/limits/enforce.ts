import type { LimitState } from "@/db/schema/runs";
import { detectorOf } from "@/lib/core/detectors/all";
import { type LimitStanding, MEASURES, standingOf, WARN_AT, withChange } from "@/lib/core/limits";
import { isLive } from "@/lib/core/state/activity";
import type { Meter } from "@/lib/core/state/meter";
import type { RunState } from "@/lib/core/state/run-state";
import type { DirectiveInput } from "@/lib/protocol/directives";
import { recordAudit } from "@/lib/server/audit/record";
import type { Tx } from "@/lib/server/context/context";
import { queueDirective } from "@/lib/server/directives/queue";
import { openHold, takeHoldAnswer, withdrawHold } from "@/lib/server/requests/holds";
import { recheckDescendants, saveLimitState } from "@/lib/server/runs/log/limit-state";
import type { FoldedRun, FoldListener } from "@/lib/server/runs/log/write";
import { newlyStuck } from "@/lib/server/runs/log/write";
import { DAY_MS } from "@/lib/values/durations";
import type { LockedRun } from "../runs/log/lock";
import { queueServerEntries } from "../runs/log/queue";
import { type Ancestor, ancestorsOf, chosenFor, limitsOf, NO_LIMIT_STATE, projectHasLimits } from "./applying";
import { limitQuestion, stuckQuestion } from "./hold";
import { alignPause, auditDirective, controlsOf, heldForOf, pauseWithDescendants } from "./pause";
import { spentBy } from "./spent";

/** Acts on a person's answer to a hold. */
async function actOnAnswer(tx: Tx, run: LockedRun, state: RunState, next: LimitState): Promise<void> {
  const { hold } = next;
  const answer = hold && (await takeHoldAnswer(tx, hold.requestId));
  if (!hold || answer?.status === "pending") return;
  next.hold = null;
  const decision = answer?.decision;
  if (!decision) return;
  const direct = async (input: DirectiveInput) =>
    auditDirective(tx, run, await queueDirective(tx, run, input, decision.by.name), input);
  if (decision.outcome === "rejected") {
    next.stopping = true;
    return direct({ kind: "stop", text: decision.note });
  }
  if (hold.raise) {
    next.chosen = withChange(chosenFor(run), hold.raise, state.facts.limits);
    const detail = { run: run.key, limits: hold.raise, request: hold.requestId };
    recordAudit(tx, { action: "limits.changed", actor: { kind: "server" }, subject: run.id, runId: run.id, detail });
  }
  if (decision.note) await direct({ kind: "steer", text: decision.note });
}

/** Whether the hold offers to raise a limit that has been changed since, which approving it would undo. */
function isOutdated({ hold, standing: asked }: LimitState, { limits, over }: LimitStanding): boolean {
  return MEASURES.some(
    (measure) => hold?.raise?.[measure] && (!over.includes(measure) || limits[measure] !== asked?.limits[measure]),
  );
}

/** An upgrade or a new price can raise the estimate of a run that is spending nothing. That waits for its next event. */
function deferCostLimit(standing: LimitStanding, before: LimitState["standing"]): void {
  if (before?.over.includes("costUsd")) return;
  const wasNear = before?.near.includes("costUsd");
  standing.over = standing.over.filter((measure) => measure !== "costUsd");
  standing.near = standing.near.filter((measure) => measure !== "costUsd" || wasNear);
}

/** When the clock alone would bring the run near its time limit, or to it. */
function nextCheck(minutes: number | undefined, { usedMs, at, runsUntil }: Meter): Date | null {
  const limitMs = (minutes ?? 0) * 60_000;
  if (usedMs >= limitMs || runsUntil <= at) return null;
  const mark = usedMs < limitMs * WARN_AT ? limitMs * WARN_AT : limitMs;
  return new Date(at + Math.min(Math.ceil(mark - usedMs), DAY_MS));
}

/**
 * Compares an unfinished run with its limits, and pauses it to ask a person when it reaches one, or when it gets stuck
 * and its project says so. Changes `next`, and gives the time of the next check.
 */
async function compare(tx: Tx, folded: FoldedRun, state: RunState, next: LimitState, ancestors: Ancestor[]) {
  const { run, added } = folded;
  const wasHeld = Boolean(next.hold || next.stopping);
  next.stopping &&= (await controlsOf(tx, run.id, state)).toldToStop;
  await actOnAnswer(tx, run, state, next);

  const { spent, cost, meter, atRest } = await spentBy(tx, run, state, added);
  const standing = standingOf(limitsOf({ ...run, limitState: next }, state, ancestors), spent);
  if (standing.limits.costUsd && cost.partial && !standing.over.includes("costUsd")) {
    standing.unpriced = { unpricedModels: cost.unpricedModels };
    if (!standing.blind.includes("costUsd")) standing.blind.push("costUsd");
  }
  if (cost.estimated && atRest && !folded.heard) deferCostLimit(standing, next.standing);
  next.meter = standing.limits.minutes ? meter : undefined;
  // If a decision got there first, the next fold acts on it.
  if (
    next.hold &&
    isOutdated(next, standing) &&
    (await withdrawHold(tx, next.hold.requestId, "The limit was changed."))
  )
    next.hold = null;
  if (JSON.stringify(standing) !== JSON.stringify(next.standing)) {
    next.standing = standing;
    await queueServerEntries(tx, [{ runId: run.id, note: { type: "limit", standing } }]);
  }

  const stuck = stuckToPause(folded);
  const question =
    standing.over.length > 0 ? limitQuestion(standing, spent, cost.estimated) : stuck && stuckQuestion(stuck.summary);
  // A finished loop can leave dead children behind. Nobody is asked about one until it is heard from again.
  const abandoned = run.parentId && state.open.some(({ reason }) => detectorOf(reason).unreachable);
  // Traces cannot be told to pause. They get the finding alone.
  if (question && isLive(state) && !abandoned && !next.hold && !next.stopping) {
    if (!wasHeld) await pauseWithDescendants(tx, run, question.kind);
    next.hold = { requestId: await openHold(tx, run, question), raise: question.raise };
  }
  next.heldFor = heldForOf([next, ...ancestors.map(({ limitState }) => limitState)]);
  if (run.overBudget && next.heldFor !== "limit") next.heldFor = "budget";
  if (isLive(state)) await alignPause(tx, run, state, next.heldFor, wasHeld);
  return nextCheck(standing.limits.minutes, meter);
}

function stuckToPause(folded: FoldedRun) {
  return folded.run.projectSettings.pauseWhenStuck ? newlyStuck(folded).find(({ looping }) => looping) : undefined;
}

async function enforce(tx: Tx, folded: FoldedRun, state: RunState, ancestors: Ancestor[]): Promise<void> {
  const { run } = folded;
  const concerned =
    run.limitState ||
    run.limitCheckAt ||
    run.overBudget ||
    stuckToPause(folded) ||
    heldForOf(ancestors.map(({ limitState }) => limitState)) ||
    Object.keys(limitsOf(run, state, ancestors)).length > 0;
  if (!concerned) return;

  const before = run.limitState ?? NO_LIMIT_STATE;
  const next: LimitState = before.set ? { ...before, set: undefined, chosen: chosenFor(run) } : { ...before };
  let checkAt: Date | null = null;
  const onlyImported = state.sources.length > 0 && state.sources.every((source) => source === "import");
  if (state.finish || onlyImported) {
    Object.assign(next, { hold: null, stopping: false, heldFor: undefined });
    next.meter &&= (await spentBy(tx, run, state, folded.added)).meter;
  } else checkAt = await compare(tx, folded, state, next, ancestors);

  // The meter moves at every fold, and must not ask for another.
  const withoutMeter = (limitState: LimitState) => JSON.stringify({ ...limitState, meter: undefined });
  const changed = withoutMeter(next) !== withoutMeter(before);
  if (changed || next.meter || run.limitCheckAt) await saveLimitState(tx, run, next, checkAt);
  if (changed) tx.unsettledRuns.add(run.id);
  if (heldForOf([next]) !== heldForOf([before])) await recheckDescendants(tx, run.id);
}

export const enforceLimits: FoldListener = async (tx, folded) => {
  for (const one of folded) {
    const { run, state, summary, heard, roleChanged } = one;
    const ancestors = await ancestorsOf(tx, run);
    // Its spending counts toward their limits. That of a long refold is known only at its end.
    if (heard || roleChanged || (summary && run.behind))
      for (const { id, limitState } of ancestors) if (limitState) tx.unsettledRuns.add(id);
    if (state) await enforce(tx, one, state, ancestors);
    if (roleChanged && projectHasLimits(run)) await recheckDescendants(tx, run.id);
  }
};
