import { digestEvent } from "@/lib/protocol/event-digest";
import type { EventOf, KnownEvent } from "@/lib/protocol/events";
import { readMoment } from "@/lib/protocol/moment";
import type { Verdict } from "@/lib/protocol/runs";
import { clip } from "@/lib/protocol/text";
import { distrustVerdict } from "./distrust-verdict";
import { declareGraph, enterNode, finishNode, judgeNode, touchNode } from "./graph";
import { finish, learnFacts, noteEdit, reopen } from "./life";
import type { EventEntry } from "./log";
import { observeCheckStep, observeMetric, observeVerdict } from "./progress/memory";
import { isVerified } from "./progress/verification";
import type { Moment } from "./signal";
import type { RunState } from "./state";
import { newStepMemory, observeBreak, observeStep, stepSignals } from "./steps/memory";
import { readStep } from "./steps/read-step";
import type { Step } from "./steps/step";
import { abandonTools, finishTool, startTool } from "./tools";
import { addUsage, bestSource } from "./usage";

/** These trail in after a run has ended, and do not reopen it. */
export const PASSIVE_TYPES: ReadonlySet<string> = new Set(["verdict", "usage", "receipt", "heartbeat"]);

const NOT_OF_A_NODE: ReadonlySet<string> = new Set(["node.started", "node.finished", "usage", "receipt", "heartbeat"]);

const MAX_EDITING = 8;

function hear(run: RunState, entry: EventEntry): void {
  const { source = "live", type } = entry.body;
  if (!run.sources.includes(source)) run.sources.push(source);
  if (source === "import") return;
  const { clock } = run;
  if (entry.receivedAt >= (clock.lastHeard?.at ?? 0)) clock.lastHeard = { id: entry.id, at: entry.receivedAt };
  clock.quietFrom = Math.max(clock.quietFrom, entry.receivedAt);
  if (type !== "heartbeat") clock.busyFrom = Math.max(clock.busyFrom, entry.receivedAt);
}

function takeBreak(run: RunState, kind: Parameters<typeof observeBreak>[1]): void {
  observeBreak(run.steps, kind);
  run.signals.steps = stepSignals(run.steps);
}

function beginTurn(run: RunState, kind: "user" | "iteration"): void {
  run.idle = null;
  abandonTools(run.tools);
  takeBreak(run, kind);
}

function goIdle(run: RunState, event: EventOf<"run.idle">, since: Moment, receivedAt: number): void {
  abandonTools(run.tools);
  // The harness reports the end of a turn after the agent gave its reason for ending it.
  if (run.idle && event.reason === "unexplained") return;
  const message = event.message ? clip(event.message, 2000) : null;
  const until = event.until === undefined ? null : (readMoment(event.until)?.at ?? null);
  // Saying it again does not make the trouble any younger.
  const began = run.idle?.reason === event.reason ? run.idle : { since, receivedAt };
  run.idle = { reason: event.reason, message, until, since: began.since, receivedAt: began.receivedAt };
}

/** What an event amounts to, beyond the change of state. */
export interface Reading {
  step?: Step;
  verdict?: Verdict | null;
}

function takeStep(run: RunState, event: EventOf<"tool.finished">, moment: Moment): Reading {
  const started = finishTool(run.tools, event);
  run.progress.editing &&= run.progress.editing.filter((key) => key !== started?.key);
  // The call that announced the idleness ends after it.
  if (!started) run.idle = null;
  const { tool, output, ok, exitCode } = event;
  const durationMs = event.durationMs ?? (started && moment.at - started.since.at);
  const step = readStep({ moment, tool, input: event.input ?? started?.input, output, ok, exitCode, durationMs });
  if (bestSource(run.tools.calls) !== (event.source ?? "live")) return {};
  if (run.graph.bounce) run.graph.bounce.usedTools = true;
  if (step.edited) noteEdit(run, moment);
  observeStep(run.steps, step);
  run.signals.steps = stepSignals(run.steps);
  return { step, verdict: observeCheckStep(run.progress, step) };
}

/** Applies one of the harness's events. */
export function foldEvent(run: RunState, entry: EventEntry, moment: Moment): Reading {
  run.eventCount += 1;
  const stamp = { id: entry.id, at: new Date(entry.at).toISOString() };
  run.digest = digestEvent(run.digest, Object.assign({}, entry.body, stamp));
  run.lastEvent = moment;
  hear(run, entry);
  // Ingest has checked every event of a known type. Others match no case below.
  const event = entry.body as KnownEvent;
  if (!PASSIVE_TYPES.has(event.type) && event.type !== "run.finished") {
    reopen(run, moment);
    delete run.reopenedFinish;
  }
  if (entry.superseded) return {};
  if (event.node && !run.finish && !NOT_OF_A_NODE.has(event.type)) touchNode(run.graph, event.node, moment);

  if (event.type === "tool.started" || event.type === "tool.finished") {
    const source = event.source ?? "live";
    const firstOfBetterSource = !run.tools.calls[source] && bestSource({ ...run.tools.calls, [source]: 1 }) === source;
    // It may tell the same steps again, which would look like repetition.
    if (firstOfBetterSource && bestSource(run.tools.calls)) run.steps = newStepMemory();
  }

  switch (event.type) {
    case "run.started":
      run.idle = null;
      learnFacts(run, event);
      if (event.graph) declareGraph(run.graph, event.graph);
      break;
    case "run.idle":
      goIdle(run, event, moment, entry.receivedAt);
      break;
    case "run.finished":
      finish(run, event.outcome, event.summary, moment);
      run.finishHeardAt = entry.receivedAt;
      break;
    case "iteration.started":
      run.iteration = event.n ?? (run.iteration ?? 0) + 1;
      beginTurn(run, "iteration");
      break;
    case "node.started":
      run.idle = null;
      enterNode(run.graph, event.node, moment);
      break;
    case "node.finished":
      finishNode(run.graph, event.node, event.ok, moment);
      break;
    case "tool.started": {
      run.idle = null;
      const edit = startTool(run.tools, event, moment);
      const counts = bestSource(run.tools.calls) === (event.source ?? "live");
      if (edit && counts) run.progress.editing = [...(run.progress.editing ?? []), edit].slice(0, MAX_EDITING);
      break;
    }
    case "tool.finished":
      return takeStep(run, event, moment);
    case "message":
      if (event.role === "user") beginTurn(run, "user");
      else if (event.text.trim()) run.lastWords = clip(event.text, 2000);
      break;
    case "verdict": {
      const verdict = observeVerdict(run.progress, event, moment, run.facts);
      const improved = verdict.checks.some((check) => check.fixed.length > check.broke.length);
      if (verdict.ok || improved) takeBreak(run, "progress");
      judgeNode(run.graph, verdict);
      if (event.markedWrong !== undefined) distrustVerdict(run, verdict);
      const markedWrong = event.markedWrong === undefined ? undefined : { by: null, note: event.markedWrong, at: null };
      return { verdict: { ...verdict, verified: isVerified(run.progress), markedWrong } };
    }
    case "metric":
      observeMetric(run.progress, event, moment);
      break;
    case "usage":
      addUsage(run.usage, event);
      run.facts.model ??= event.model;
      break;
    case "heartbeat":
      for (const open of run.tools.open) open.beating = true;
      break;
  }
  return {};
}
