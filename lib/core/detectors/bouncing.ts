import type { EventRef } from "@/lib/core/log";
import type { Verdict } from "@/lib/protocol/runs";
import { progressOf } from "../progress/progress-of";
import type { Handover } from "../state/graph";
import { defineDetector } from "./detector";

const WARNING_AT = 3;
const STUCK_AT = 4;
/** With no verdict to go by, only an exchange in which no tool runs is suspect: a model and its tools alternate too. */
const IDLE_TRIPS = 4;

/** Two nodes that have handed work to nobody but each other. */
interface Bounce {
  pair: [string, string];
  handovers: number;
  /** Handovers that followed a rejection; `rejected` is whether the next will be one. */
  rejections: number;
  rejected: boolean;
  usedTools: boolean;
  subject: string | null;
  fewestFailures: number | null;
  since: EventRef;
  evidence: string[];
}

function noteHandover(bounce: Bounce | undefined, { sources, to }: Handover, ref: EventRef): Bounce | undefined {
  const [from] = sources;
  if (from === undefined || sources.length > 1) return undefined;
  if (from === to) return bounce;
  if (!bounce?.pair.includes(from) || !bounce.pair.includes(to)) {
    const fresh = { rejections: 0, rejected: false, usedTools: false, subject: null, fewestFailures: null };
    return { pair: [from, to], handovers: 1, ...fresh, since: ref, evidence: [ref.id] };
  }
  return {
    ...bounce,
    handovers: bounce.handovers + 1,
    rejections: bounce.rejections + Number(bounce.rejected),
    rejected: false,
    evidence: [...bounce.evidence.slice(-11), ref.id],
  };
}

/** A pass, fewer failures than ever, or another subject starts the count again. */
function noteJudgement(bounce: Bounce | undefined, verdict: Verdict): Bounce | undefined {
  if (!bounce || verdict.derived) return bounce;
  if (verdict.ok) return undefined;
  const failures = verdict.checks.reduce((sum, check) => sum + (check.ok ? 0 : check.failed || 1), 0);
  const judged = bounce.fewestFailures !== null;
  const better = judged && (failures < (bounce.fewestFailures ?? 0) || verdict.subject !== bounce.subject);
  const since = { id: verdict.id, at: Date.parse(verdict.at), costUsd: bounce.since.costUsd };
  return {
    ...bounce,
    ...(better && { handovers: 1, rejections: 0, since, evidence: [verdict.id] }),
    rejected: true,
    subject: verdict.subject,
    fewestFailures: better ? failures : (bounce.fewestFailures ?? failures),
  };
}

/** Two nodes of a graph hand the work back and forth. */
export const bouncing = defineDetector({
  reason: "bouncing",
  label: "Bounced between nodes",
  looping: true,
  remember(before: Bounce | undefined, { entry: { body }, ref, handover, step, verdict }, { graph }) {
    // A run's finish empties `handing`, and ends any exchange.
    if (graph.handing.length === 0) return undefined;
    const bounce = handover ? noteHandover(before, handover, ref) : before;
    if (!bounce) return undefined;
    if (step) return { ...bounce, usedTools: true };
    if (verdict) return noteJudgement(bounce, verdict);
    const nodeFailed =
      body.type === "node.finished" &&
      "ok" in body &&
      body.ok === false &&
      graph.nodes.some(({ name }) => name === body.node);
    return nodeFailed ? { ...bounce, rejected: true } : bounce;
  },
  detect({ run, memory: bounce }) {
    if (!bounce) return [];
    const rejections = bounce.rejections + Number(bounce.rejected);
    const trips = Math.ceil(bounce.handovers / 2);
    // A tools node fails now and then in a long, healthy exchange. A reviewer that bounces work rejects it every time.
    const rejects = rejections >= WARNING_AT && rejections >= trips - 1;
    if (!rejects && (bounce.usedTools || trips < IDLE_TRIPS)) return [];
    if (progressOf(run.progress).trend === "converging") return [];
    const [maker, checker] = bounce.pair;
    return [
      {
        cause: bounce.pair.toSorted().join(" "),
        level: rejects && rejections >= STUCK_AT ? "stuck" : "warning",
        summary: `\`${maker}\` and \`${checker}\` have handed the work back and forth ${trips} times with no better verdict.`,
        advice: `Cap the edge from \`${checker}\` back to \`${maker}\`, and route to a person or a fresh plan at the cap. Check that the reasons for a rejection reach \`${maker}\`.`,
        layer: "graph",
        nodes: bounce.pair,
        evidence: bounce.evidence,
        since: bounce.since,
      },
    ];
  },
});
