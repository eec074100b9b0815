import type { Verdict } from "@/lib/protocol/runs";
import type { Moment, Signal } from "../signal";

const DOUBT_AT = 3;
const STUCK_AT = 4;
/** With no verdict to go by, only an exchange in which no tool runs is suspect: a model and its tools alternate too. */
const IDLE_TRIPS = 4;

/** Two nodes that have handed work to nobody but each other. */
export interface Bounce {
  pair: [string, string];
  handovers: number;
  /** Handovers that followed a rejection; `rejected` is whether the next will be one. */
  rejections: number;
  rejected: boolean;
  usedTools: boolean;
  subject: string | null;
  fewestFailures: number | null;
  since: Moment;
  evidence: string[];
}

export function noteHandover(bounce: Bounce | null, sources: string[], to: string, moment: Moment): Bounce | null {
  const [from] = sources;
  if (from === undefined || sources.length > 1) return null;
  if (from === to) return bounce;
  if (!bounce?.pair.includes(from) || !bounce.pair.includes(to)) {
    const fresh = { rejections: 0, rejected: false, usedTools: false, subject: null, fewestFailures: null };
    return { pair: [from, to], handovers: 1, ...fresh, since: moment, evidence: [moment.id] };
  }
  return {
    ...bounce,
    handovers: bounce.handovers + 1,
    rejections: bounce.rejections + Number(bounce.rejected),
    rejected: false,
    evidence: [...bounce.evidence.slice(-11), moment.id],
  };
}

/** A pass, fewer failures than ever, or another subject starts the count again. */
export function noteJudgement(bounce: Bounce | null, verdict: Verdict): Bounce | null {
  if (!bounce || verdict.derived) return bounce;
  if (verdict.ok) return null;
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

export function bouncing(bounce: Bounce | null): Signal[] {
  if (!bounce) return [];
  const rejections = bounce.rejections + Number(bounce.rejected);
  const trips = Math.ceil(bounce.handovers / 2);
  // A tools node fails now and then in a long, healthy exchange. A reviewer that bounces work rejects it every time.
  const rejects = rejections >= DOUBT_AT && rejections >= trips - 1;
  if (!rejects && (bounce.usedTools || trips < IDLE_TRIPS)) return [];
  const [maker, checker] = bounce.pair;
  return [
    {
      reason: "bouncing",
      cause: bounce.pair.toSorted().join(" "),
      level: rejects && rejections >= STUCK_AT ? "stuck" : "warning",
      summary: `\`${maker}\` and \`${checker}\` have handed the work back and forth ${trips} times with no better verdict.`,
      advice: `Cap the edge from \`${checker}\` back to \`${maker}\`, and route to a person or a fresh plan at the cap. Check that the reasons for a rejection reach \`${maker}\`.`,
      layer: "graph",
      evidence: bounce.evidence,
      since: bounce.since,
    },
  ];
}
