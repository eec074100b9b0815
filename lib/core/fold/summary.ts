import { causeKey, type RaisedFinding, stuckFindings } from "@/lib/core/state/findings";
import type { Finding, Run } from "@/lib/protocol/runs";
import { isoTimestamp } from "@/lib/text/timestamp";
import { detectorOf } from "../detectors/all";
import { MEASURE_NAMES } from "../limits";
import { whyUnpriced } from "../prices";
import { progressOf } from "../progress/progress-of";
import { progressBlindSpots } from "../progress/verification";
import { isLive, openCallsOf, standstillOf, stateNameOf } from "../state/activity";
import { graphOf } from "../state/graph";
import { MAX_ITEMS, planOf } from "../state/plan";
import { reviewOf } from "../state/review";
import type { RunState } from "../state/run-state";
import { type TimeUse, totalTime } from "../state/time";
import { toolCallsOf } from "../state/tools";
import { costOf, usageOf } from "../state/usage";
import { acceptedProgress } from "../state/weakened-tests";
import { originOf } from "./origin";
import { verificationOfRun, wantsSnapshot } from "./verification";

/** What the fold has to say about a run. Stored, so that reading a run folds nothing. */
export interface RunSummary
  extends Omit<Run, "id" | "key" | "project" | "owner" | "title" | "url" | "findings" | "parent" | "parentId"> {
  title: string | null;
  /** The `causeKey` of each open `stuck` finding that nobody dismissed. Stored summaries have it under this name. */
  alarms: string[];
  /** The `causeKey` of each dismissed finding, where some were dismissed under the causes of an earlier release. */
  dismissedKeys?: string[];
  highestIteration?: number;
  /** The part of `time` that grows while nothing is reported, and from when. */
  accruing: (TimeUse & { from: number }) | null;
}

const isoOrNull = (at: number | null | undefined) => (at === null || at === undefined ? null : isoTimestamp(at));

const UNMEASURED = "the run does not report what it measures";

function blindSpotsOf(run: RunState): string[] {
  const cost = costOf(run.usage);
  const spots = progressBlindSpots(run.progress);
  if (run.work.skipped) spots.push(run.work.skipped);
  if (run.plan.overflowed) spots.push(`Only the first ${MAX_ITEMS} items of its plan are followed.`);
  if (run.undated) spots.push("Its file gives no times, so when it ran and for how long are unknown.");
  if (toolCallsOf(run.tools) === 0) spots.push("No tool calls are reported, so loops and edits cannot be seen.");
  if (cost.partial)
    spots.push(`${cost.usd === null ? "Its" : "Part of its"} cost is unknown, because ${whyUnpriced(cost)}.`);
  else if (cost.usd === null) spots.push("No tokens or cost are reported.");
  for (const measure of run.limits?.blind ?? []) {
    const why = measure === "costUsd" && run.limits?.unpriced ? whyUnpriced(run.limits.unpriced) : UNMEASURED;
    spots.push(`The ${MEASURE_NAMES[measure]} limit cannot hold, because ${why}.`);
  }
  if (!isLive(run) && run.sources.includes("otlp")) {
    spots.push("Traces arrive only when a span ends, so a hung tool or a dead process cannot be seen.");
  }
  return spots;
}

function accruingOf(run: RunState): RunSummary["accruing"] {
  if (run.finish || !isLive(run) || run.time.until === null) return null;
  const unheard = run.open.some(({ reason }) => detectorOf(reason).presumedDead);
  const use = standstillOf(run) ?? (unheard ? { part: "unknownMs" as const } : null);
  return use && { ...use, from: run.time.until };
}

export function summarize(run: RunState): RunSummary {
  const { facts, idle, work } = run;
  return {
    title: run.givenTitle ?? facts.title ?? null,
    state: stateNameOf(run),
    outcome: run.finish?.outcome ?? null,
    summary: run.finish?.summary ?? null,
    ...verificationOfRun(run),
    markedStuck: run.markedStuck && { by: run.markedStuck.by, at: isoTimestamp(run.markedStuck.at) },
    eventCount: run.eventCount,
    toolCalls: toolCallsOf(run.tools),
    iteration: run.iteration,
    highestIteration: run.highestIteration,
    progress: progressOf(acceptedProgress(run)),
    changes: work.changes,
    ...(wantsSnapshot(run) && { wantsSnapshot: true }),
    review: reviewOf(run),
    ...planOf(run.plan),
    checkingSince: isoOrNull(run.progress.checking?.since) ?? undefined,
    sharedWith: work.sharedWith,
    suggestedCheck: work.suggestedCheck,
    time: totalTime(run.time.parts),
    accruing: accruingOf(run),
    alarms: stuckFindings(run).map(causeKey),
    dismissedKeys: run.stepsDismissedAt === undefined ? undefined : run.dismissed,
    usage: usageOf(run.usage),
    cost: costOf(run.usage),
    limits: run.limits?.limits ?? facts.limits,
    graph: graphOf(run.graph, run.time.until ?? 0),
    blindSpots: blindSpotsOf(run),
    goal: facts.goal ?? null,
    task: facts.task ?? null,
    harness: facts.harness ?? null,
    model: facts.model ?? null,
    host: facts.host ?? null,
    folder: facts.folder,
    ...originOf(facts),
    externalUrl: facts.url ?? null,
    unattended: facts.unattended ?? false,
    lastWords: run.lastWords,
    idle: idle && {
      reason: idle.reason,
      message: idle.message,
      since: isoTimestamp(idle.since.at),
      until: isoOrNull(idle.until),
      ...(idle.exited && { exited: true }),
      ...(idle.retries && { retries: true }),
      ...(idle.background && { background: true }),
    },
    openTools: openCallsOf(run)
      .slice(-8)
      .map(({ tool, label, since, call, node }) => ({ tool, label, since: isoTimestamp(since.at), call, node })),
    undated: run.undated,
    startedAt: isoOrNull(run.startedAt),
    lastEventAt: isoOrNull(run.lastEvent?.at),
    lastHeardAt: isoOrNull(run.clock.lastHeard?.at),
    finishedAt: isoOrNull(run.finish?.at),
  };
}

/** A finding for readers. An open one has cost whatever was spent up to `latest`. */
export function describeFinding(
  record: RaisedFinding,
  latest: { at: number; costUsd: number | null },
): Omit<Finding, "id" | "dismissed"> {
  const { since, raised, cleared } = record;
  const end = cleared ?? latest;
  return {
    reason: record.reason,
    level: record.level,
    turnedDown: record.turnedDown,
    open: !cleared,
    summary: record.summary,
    quote: record.quote || null,
    lines: record.lines,
    advice: record.advice,
    layer: record.layer,
    suggestedSteer: record.suggestedSteer ?? null,
    nodes: record.nodes,
    evidence: record.evidence,
    raisedBy: raised.by,
    clearedBy: cleared?.by ?? null,
    since: isoTimestamp(since.at),
    raisedAt: isoTimestamp(raised.at),
    clearedAt: isoOrNull(cleared?.at),
    spentMs: Math.max(0, Math.round(end.at - since.at)),
    spentUsd: end.costUsd === null ? null : Number(Math.max(0, end.costUsd - (since.costUsd ?? 0)).toFixed(6)),
  };
}
