import type { Reason } from "@/lib/protocol/runs";
import { clip } from "@/lib/text/format";
import { detectorOf } from "../detectors/all";
import type { DetectedFinding } from "../state/findings";
import { causeKey, countsAsStuck, type FindingChange, type RaisedFinding } from "../state/findings";
import { nodesOfEvidence } from "../state/graph";
import type { RunState } from "../state/run-state";
import { rebookAsLooping } from "../state/time";
import { relativeTo } from "../steps/show-command";

const MAX_OPEN = 24;
const MAX_EVIDENCE = 12;
const MAX_DISMISSED = 200;

export function dismiss(run: RunState, finding: { reason: Reason; cause: string }): void {
  const key = causeKey(finding);
  if (!run.dismissed.includes(key)) run.dismissed = [...run.dismissed.slice(1 - MAX_DISMISSED), key];
}

export function restore(run: RunState, finding: { reason: Reason; cause: string }): void {
  run.dismissed = run.dismissed.filter((key) => key !== causeKey(finding));
}

function turnDown({ warnOnly }: RunState, detected: DetectedFinding): DetectedFinding {
  const applies = detected.level === "stuck" && warnOnly?.includes(detected.reason);
  return applies ? { ...detected, level: "warning", turnedDown: true } : detected;
}

/** Findings are told apart by this, so that turning a reason down keeps their ids. */
const detectedLevel = ({ level, turnedDown }: DetectedFinding) => (turnedDown ? "stuck" : level);

function bounded(detected: DetectedFinding, folder: string | undefined): DetectedFinding {
  return {
    ...detected,
    cause: clip(detected.cause, 200),
    summary: clip(relativeTo(folder, detected.summary), 600),
    quote: detected.quote && clip(detected.quote, 1000),
    evidence: detected.evidence.slice(-MAX_EVIDENCE),
  };
}

/** The nodes that a finding is about. Silence and limits are about the whole run, whichever event came last. */
function nodesOf({ graph, tools }: RunState, { reason, nodes, evidence }: DetectedFinding): string[] | undefined {
  const { unreachable, opensRequest } = detectorOf(reason);
  if (nodes || unreachable || opensRequest) return nodes;
  // A call can hang for longer than the graph remembers its start.
  const hanging = tools.open.find(({ since }) => evidence.includes(since.id))?.node;
  return hanging ? [hanging] : nodesOfEvidence(graph, evidence);
}

/** Makes the open findings match the detected ones, one per reason and cause, and gives those that this cleared. */
export function reconcile(run: RunState, findings: DetectedFinding[], change: FindingChange): RaisedFinding[] {
  if (findings.length === 0 && run.open.length === 0) return [];
  const stuckFirst = findings
    .map((each) => bounded(turnDown(run, each), run.facts.folder))
    .sort((a, b) => Number(b.level === "stuck") - Number(a.level === "stuck"));
  const before = new Set(run.open);
  const open = new Map<string, RaisedFinding>();
  for (const detected of stuckFirst) {
    const cause = causeKey(detected);
    if (open.has(cause) || open.size === MAX_OPEN) continue;
    const held = run.open.find(
      (finding) => causeKey(finding) === cause && detectedLevel(finding) === detectedLevel(detected),
    );
    if (held) before.delete(held);
    const { looping } = detectorOf(detected.reason);
    if (!held && looping && countsAsStuck(run, detected)) rebookAsLooping(run.time, detected.since.at);
    open.set(cause, {
      ...detected,
      nodes: nodesOf(run, detected) ?? held?.nodes,
      key: held?.key ?? `${cause} ${detectedLevel(detected)} ${change.id}`,
      position: held?.position ?? run.position,
      looping,
      raised: held?.raised ?? change,
      cleared: null,
    });
  }
  run.open = [...open.values()];
  return [...before].map((finding) => ({ ...finding, cleared: change }));
}
