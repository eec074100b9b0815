import type { Finding, Run } from "@/lib/protocol/runs";
import { isLive, standstillOf, stateNameOf } from "./activity";
import { causeKey, type FindingRecord, isAlarm } from "./findings";
import { graphOf } from "./graph";
import { MEASURE_NAMES } from "./limits";
import { progressBlindSpots, progressOf, verificationOf } from "./progress/memory";
import type { RunState } from "./state";
import { type TimeUse, totalTime } from "./time";
import { runningTools, toolCallsOf } from "./tools";
import { usageOf } from "./usage";

/** What the fold has to say about a run. Stored, so that reading a run folds nothing. */
export interface RunSummary
  extends Omit<Run, "id" | "key" | "project" | "title" | "url" | "findings" | "parent" | "parentId"> {
  title: string | null;
  /** Reason and cause of each open `stuck` finding that nobody dismissed. */
  alarms: string[];
  /** The part of `time` that grows while nothing is reported, and from when. */
  accruing: (TimeUse & { from: number }) | null;
}

const iso = (at: number) => new Date(at).toISOString();
const isoOrNull = (at: number | null | undefined) => (at === null || at === undefined ? null : iso(at));

function blindSpotsOf(run: RunState): string[] {
  const usage = usageOf(run.usage);
  const spots = progressBlindSpots(run.progress);
  if (toolCallsOf(run.tools) === 0) spots.push("No tool calls are reported, so loops and edits cannot be seen.");
  if (usage.costUsd === null) {
    const tokens = usage.inputTokens !== null || usage.outputTokens !== null;
    spots.push(tokens ? "No cost is reported, only tokens." : "No tokens or cost are reported.");
  }
  for (const measure of run.limits?.blind ?? []) {
    spots.push(`The ${MEASURE_NAMES[measure]} limit cannot hold, because the run does not report what it measures.`);
  }
  if (!isLive(run) && run.sources.includes("otlp")) {
    spots.push("Traces arrive only when a span ends, so a hung tool or a dead process cannot be seen.");
  }
  return spots;
}

function accruingOf(run: RunState): RunSummary["accruing"] {
  if (run.finish || !isLive(run) || run.time.until === null) return null;
  const unheard = run.open.some(({ reason }) => reason === "silent" || reason === "tool_hung");
  const use = standstillOf(run) ?? (unheard ? { part: "unknownMs" as const } : null);
  return use && { ...use, from: run.time.until };
}

export function summarize(run: RunState): RunSummary {
  const { facts, idle } = run;
  return {
    title: facts.title ?? null,
    state: stateNameOf(run),
    outcome: run.finish?.outcome ?? null,
    summary: run.finish?.summary ?? null,
    ...verificationOf(run.progress),
    eventCount: run.eventCount,
    toolCalls: toolCallsOf(run.tools),
    iteration: run.iteration,
    progress: progressOf(run.progress),
    time: totalTime(run.time.parts),
    accruing: accruingOf(run),
    alarms: run.open.filter((finding) => isAlarm(run, finding)).map(causeKey),
    usage: usageOf(run.usage),
    limits: run.limits?.limits ?? facts.limits,
    graph: graphOf(run.graph, run.time.until ?? 0),
    blindSpots: blindSpotsOf(run),
    goal: facts.goal ?? null,
    task: facts.task ?? null,
    harness: facts.harness ?? null,
    model: facts.model ?? null,
    host: facts.host ?? null,
    repo: facts.repo ?? null,
    branch: facts.branch ?? null,
    commit: facts.commit ?? null,
    externalUrl: facts.url ?? null,
    unattended: facts.unattended ?? false,
    lastWords: run.lastWords,
    idle: idle && {
      reason: idle.reason,
      message: idle.message,
      since: iso(idle.since.at),
      until: isoOrNull(idle.until),
    },
    openTools: runningTools(run.tools)
      .slice(-8)
      .map(({ tool, label, since }) => ({ tool, label, since: iso(since.at) })),
    startedAt: isoOrNull(run.startedAt),
    lastEventAt: isoOrNull(run.lastEvent?.at),
    lastHeardAt: isoOrNull(run.clock.lastHeard?.at),
    finishedAt: isoOrNull(run.finish?.at),
  };
}

/** A finding for readers. An open one has cost whatever was spent up to `latest`. */
export function describeFinding(
  record: FindingRecord,
  latest: { at: number; costUsd: number | null },
): Omit<Finding, "id" | "dismissed"> {
  const { since, raised, cleared } = record;
  const end = cleared ?? latest;
  return {
    reason: record.reason,
    level: record.level,
    open: !cleared,
    summary: record.summary,
    quote: record.quote || null,
    advice: record.advice,
    layer: record.layer,
    suggestedSteer: record.suggestedSteer ?? null,
    evidence: record.evidence,
    raisedBy: raised.by,
    clearedBy: cleared?.by ?? null,
    since: iso(since.at),
    raisedAt: iso(raised.at),
    clearedAt: isoOrNull(cleared?.at),
    spentMs: Math.max(0, Math.round(end.at - since.at)),
    spentUsd: end.costUsd === null ? null : Number(Math.max(0, end.costUsd - (since.costUsd ?? 0)).toFixed(6)),
  };
}
