import type { EventRef } from "@/lib/core/log";
import { digestEvent } from "@/lib/protocol/event-digest";
import { type EventOf, type KnownEvent, knownEvent } from "@/lib/protocol/events";
import { clip, tail } from "@/lib/text/format";
import { isoTimestamp, parseTimestamp } from "@/lib/text/timestamp";
import type { Observation } from "../detectors/detector";
import type { EventEntry } from "../log";
import { observeCheckStep } from "../progress/agent/observe-step";
import { mayBeOvertaken, noteArrival } from "../progress/arrivals";
import { noteBacklog } from "../progress/backlog";
import { observeMetric } from "../progress/metrics";
import { observeVerdict } from "../progress/observe-verdict";
import { observeTree } from "../progress/trees";
import { declareGraph, enterNode, finishNode, judgeNode, nodeOfEvent, noteWork, touchNode } from "../state/graph";
import { observeItem } from "../state/plan";
import type { RunState } from "../state/run-state";
import { abandonTools, factsOf, finishTool, startTool } from "../state/tools";
import { bestSource } from "../state/usage";
import { withoutFalseFixes } from "../state/weakened-tests";
import { rememberFailures, suspectEdit, suspectSnapshot } from "../state/weakening";
import { observeSkippedSnapshot, observeSnapshot } from "../state/work";
import { endIteration, noteIterationStep } from "../steps/iteration-errors";
import { forgetAttempts, observePrompt, observeStep, observeWork } from "../steps/memory";
import { readStep } from "../steps/read-step";
import { distrustVerdict } from "./distrust-verdict";
import { finish, noteEdit, reopen, updateFacts } from "./lifecycle";
import { verificationOfRun } from "./verification";

/** Release 0.1.0 stored events of these types unchecked, as it does any type that it does not know. */
const ONCE_UNKNOWN: ReadonlySet<string> = new Set([
  "snapshot",
  "snapshot.skipped",
  "checks.started",
  "checks.cancelled",
  "item",
]);

/** These trail in after a run has ended, and do not reopen it. */
const PASSIVE_TYPES: ReadonlySet<string> = new Set(["verdict", "usage", "receipt", "heartbeat", ...ONCE_UNKNOWN]);

/** So do files that were attached without a word, as by `loopwatch attach`. */
export function isPassive(event: { type: string; text?: unknown; evidence?: unknown }): boolean {
  return PASSIVE_TYPES.has(event.type) || (event.type === "message" && event.text === "" && Boolean(event.evidence));
}

const NOT_OF_A_NODE: ReadonlySet<string> = new Set(["node.started", "node.finished", "usage", "receipt", "heartbeat"]);

const MAX_EDITING = 8;

/** A long message opens with its result, and closes with any question. */
const bothEndsOf = (text: string) => (text.length > 2000 ? `${clip(text, 1400)}\n\n…${tail(text, 590)}` : text);

function noteHeard(run: RunState, entry: EventEntry): void {
  const { source = "live", type } = entry.body;
  // The calls that an import left open are not what a session waits for when it goes on live.
  if (source !== "import" && run.sources.every((known) => known === "import")) abandonTools(run.tools);
  if (!run.sources.includes(source)) run.sources.push(source);
  if (source === "import") return;
  const { clock } = run;
  if (entry.receivedAt >= (clock.lastHeard?.at ?? 0)) clock.lastHeard = { id: entry.id, at: entry.receivedAt };
  clock.quietFrom = Math.max(clock.quietFrom, entry.receivedAt);
  if (type !== "heartbeat") clock.busyFrom = Math.max(clock.busyFrom, entry.receivedAt);
}

function startAfresh(run: RunState): void {
  forgetAttempts(run.steps);
  run.stepFinding = null;
}

/** The attempts are kept, because a loop that prompts its agent anew each time can be stuck all the same. */
function beginTurn(run: RunState): void {
  run.idle = null;
  abandonTools(run.tools);
  if (run.stepFinding?.outdated) run.stepFinding = null;
}

function goIdle(run: RunState, event: EventOf<"run.idle">, since: EventRef, receivedAt: number): void {
  abandonTools(run.tools);
  // The harness reports the end of a turn after the agent gave its reason for ending it.
  if (run.idle && !run.idle.background && event.reason === "unexplained") return;
  const message = event.message ? clip(event.message, 2000) : null;
  const until = event.until === undefined ? null : (parseTimestamp(event.until)?.at ?? null);
  // When the same reason is reported again, the idleness still dates from the first report.
  const began = run.idle?.reason === event.reason ? run.idle : { since, receivedAt };
  run.idle = { reason: event.reason, message, until, since: began.since, receivedAt: began.receivedAt };
}

type Observed = Omit<Observation, "entry" | "ref">;

function takeStep(run: RunState, event: EventOf<"tool.finished">, ref: EventRef): Observed {
  const started = finishTool(run.tools, event);
  noteWork(run.graph, ref.id, event.node ?? started?.node ?? nodeOfEvent(run.graph, event));
  run.progress.editing &&= run.progress.editing.filter((key) => key !== started?.key);
  // A call that started before the run went idle, such as `loopwatch idle` itself, does not wake it by finishing.
  if (!started) run.idle = null;
  const { tool, output, ok, exitCode } = event;
  const durationMs = event.durationMs ?? (started && ref.at - started.since.at);
  const input = event.input ?? started?.input;
  const around = { startedAt: started?.since.at, folder: run.facts.folder };
  const step = readStep({
    ref,
    tool,
    input,
    output,
    ok,
    exitCode,
    durationMs,
    ...around,
    ...factsOf(event, started?.facts),
  });
  if (bestSource(run.tools.calls) !== (event.source ?? "live")) return {};
  if (step.edited) noteEdit(run, ref);
  noteIterationStep(run.iterationErrors, step);
  if (!run.work.snapshot) suspectEdit(run.weakening, step, input);
  const observed = { step: observeStep(run.steps, step), verdict: observeCheckStep(run.progress, step) };
  if (!observed.verdict) return observed;
  rememberFailures(run.weakening, observed.verdict, false);
  return { ...observed, verdict: withoutFalseFixes(run.weakening.found, observed.verdict) };
}

function takeVerdict(run: RunState, event: EventOf<"verdict">, ref: EventRef, overtaken: boolean): Observed {
  const verdict = withoutFalseFixes(run.weakening.found, observeVerdict(run.progress, event, ref, run.facts));
  if (overtaken) {
    for (const check of run.progress.reported.flatMap(({ checks }) => checks))
      if (check.ref.id === ref.id) check.overtaken = true;
  }
  const improved = verdict.checks.some((check) => check.fixed.length > check.broke.length);
  if (verdict.ok || improved) startAfresh(run);
  judgeNode(run.graph, verdict);
  noteWork(run.graph, ref.id, nodeOfEvent(run.graph, event));
  rememberFailures(run.weakening, verdict, verdict.tree !== undefined && verdict.tree === run.work.changes?.tree);
  const { verified } = verificationOfRun(run);
  if (event.markedWrong === undefined) return { verdict: { ...verdict, verified }, verified };
  distrustVerdict(run, verdict);
  const markedWrong = { by: null, note: event.markedWrong, at: null };
  return { verdict: { ...verdict, verified: verificationOfRun(run).verified, markedWrong }, verified };
}

/** Applies one of the harness's events. */
export function foldEvent(run: RunState, entry: EventEntry, ref: EventRef): Observed {
  run.eventCount += 1;
  const stamp = { id: entry.id, at: isoTimestamp(entry.at) };
  run.digest = digestEvent(run.digest, Object.assign({}, entry.body, stamp));
  run.lastEvent = ref;
  noteHeard(run, entry);
  // Ingest has checked every event of a known type. Others match no case below.
  const event = entry.body as KnownEvent;
  if (!isPassive(event) && event.type !== "run.finished") {
    reopen(run, ref);
    delete run.reopenedFinish;
  }
  if (entry.superseded || (ONCE_UNKNOWN.has(event.type) && !knownEvent.safeParse(event).success)) return {};
  const node = run.finish || NOT_OF_A_NODE.has(event.type) ? undefined : event.node;
  const handover = node ? touchNode(run.graph, node, ref) : undefined;
  const observed = applyEvent(run, event, ref, entry);
  if (run.lastEdit === ref) noteArrival(run.arrivals, entry, "Edit");
  if (observed.verdict?.ok === false) noteArrival(run.arrivals, entry, "Failure");
  return { handover, ...observed };
}

function applyEvent(run: RunState, event: KnownEvent, ref: EventRef, entry: EventEntry): Observed {
  const { receivedAt } = entry;
  if (event.type === "tool.started" || event.type === "tool.finished") {
    const source = event.source ?? "live";
    const firstOfBetterSource = !run.tools.calls[source] && bestSource({ ...run.tools.calls, [source]: 1 }) === source;
    // A better source may report the same steps again, which would look like repetition.
    if (firstOfBetterSource && bestSource(run.tools.calls)) {
      forgetAttempts(run.steps);
      if (run.stepFinding) run.stepFinding.outdated = true;
    }
  }

  switch (event.type) {
    case "run.started":
      run.idle = null;
      updateFacts(run, event);
      if (event.graph) declareGraph(run.graph, event.graph);
      break;
    case "run.idle":
      goIdle(run, event, ref, receivedAt);
      if (run.idle && event.exited === true) run.idle.exited = true;
      if (run.idle && event.retries === true) run.idle.retries = true;
      if (run.idle && event.background === true) run.idle.background = true;
      break;
    case "run.finished":
      finish(run, event.outcome, event.summary, ref, receivedAt);
      break;
    case "iteration.started":
      run.iteration = event.n ?? (run.iteration ?? 0) + 1;
      run.highestIteration = Math.max(run.highestIteration ?? 0, run.iteration);
      run.steps.iterated = true;
      endIteration(run.iterationErrors);
      beginTurn(run);
      break;
    case "node.started":
      run.idle = null;
      return { handover: enterNode(run.graph, event.node, ref) };
    case "node.finished":
      return { handover: finishNode(run.graph, event.node, event.ok, ref) };
    case "tool.started": {
      run.idle = null;
      const node = nodeOfEvent(run.graph, event);
      noteWork(run.graph, ref.id, node);
      const edit = startTool(run.tools, event, ref, node);
      const counts = bestSource(run.tools.calls) === (event.source ?? "live");
      if (edit && counts) run.progress.editing = [...(run.progress.editing ?? []), edit].slice(0, MAX_EDITING);
      break;
    }
    case "tool.finished":
      return takeStep(run, event, ref);
    case "message":
      if (event.role === "user") {
        beginTurn(run);
        if (observePrompt(run.steps, event.text)) startAfresh(run);
      } else if (event.text.trim()) run.lastWords = bothEndsOf(event.text);
      break;
    case "snapshot":
      observeSnapshot(run.work, event, ref);
      observeWork(run.steps, event.tree, ref);
      observeTree(run.progress, event.tree, ref);
      suspectSnapshot(run.weakening, event, ref);
      break;
    case "snapshot.skipped":
      observeSkippedSnapshot(run.work, event);
      break;
    case "item":
      observeItem(run.plan, event);
      break;
    case "checks.started":
      run.progress.checking = { since: ref.at, tree: event.tree, edits: run.progress.edits };
      break;
    case "checks.cancelled":
      delete run.progress.checking;
      break;
    case "verdict":
      return takeVerdict(run, event, ref, mayBeOvertaken(run.arrivals, entry));
    case "metric":
      observeMetric(run.progress, event, ref);
      noteWork(run.graph, ref.id, nodeOfEvent(run.graph, event));
      break;
    case "usage":
      run.facts.model ??= event.model;
      break;
    case "heartbeat":
      // Word of a backlog says nothing about the tools that are running.
      if ((event.backlog ?? event.backlogSent) !== undefined) noteBacklog(run.progress, event, run.finish?.outcome);
      else for (const open of run.tools.open) open.beating = true;
      break;
  }
  return {};
}
