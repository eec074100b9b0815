import { CONNECTABLE } from "@/lib/harnesses/list";
import type { IdleReason } from "../protocol/events";
import type { Finding, Run, Trend } from "../protocol/runs";
import { NO_TEST_COUNT } from "../protocol/runs";
import { clip, formatDuration } from "../text/format";

export interface Status {
  tone: "good" | "bad" | "warn" | "ask" | "muted";
  label: string;
  /** The time at which it ends, to follow the label in the reader's zone. */
  until?: string;
}

/** A line about a run: a status, and the sentence behind it. */
export interface RunLine extends Status {
  text: string;
  trend?: Trend;
}

export const formatUsd = (usd: number) =>
  usd > 0 && usd < 0.005 ? "<$0.01" : usd.toLocaleString("en-US", { style: "currency", currency: "USD" });

/** Open findings that nobody dismissed, the gravest first. */
export const openFindings = (run: Run): Finding[] =>
  run.findings
    .filter(({ open, dismissed }) => open && !dismissed)
    .sort((a, b) => Number(b.level === "stuck") - Number(a.level === "stuck"));

export const stuckFindingOf = (run: Run) => openFindings(run).find(({ level }) => level === "stuck");

export function findingLabel({ level, spentMs, spentUsd }: Finding, estimated = false): string {
  const money = spentUsd ? ` · ${estimated && spentUsd >= 0.005 ? "about " : ""}${formatUsd(spentUsd)} spent` : "";
  return level === "stuck" ? `Stuck${spentMs > 0 ? ` ${formatDuration(spentMs)}` : ""}${money}` : "Warning";
}

const HARNESS_LABELS = new Map([
  ...CONNECTABLE.map(({ name, label }) => [name, label] as const),
  ["langgraph", "LangGraph"],
]);

/** What tells runs apart: repo or project, branch, harness. */
export function runContextLabel(run: Pick<Run, "project" | "repo" | "branch" | "harness">): string {
  const repo = run.repo
    ?.replace(/\.git$/, "")
    .split("/")
    .findLast(Boolean);
  const project = run.project === "default" && repo ? null : run.project;
  const harness = HARNESS_LABELS.get(run.harness ?? "") ?? run.harness;
  const parts = [project, repo, run.branch, harness].flatMap((part) => (part ? [clip(part, 40)] : []));
  return [...new Set(parts)].join(" · ");
}

const IDLE: Record<IdleReason, Status> = {
  no_work: { tone: "muted", label: "Nothing to do" },
  needs_person: { tone: "ask", label: "Needs a reply" },
  resource_down: { tone: "warn", label: "Blocked" },
  rate_limited: { tone: "warn", label: "Out of quota" },
  unexplained: { tone: "warn", label: "Stopped" },
};

/** The harness of the run that `loopwatch ask` makes when it is given none. */
export const ASK_HARNESS = "loopwatch ask";
export const VERIFY_HARNESS = "loopwatch verify";

/** Such a run did no work, so there is nothing to verify. */
export const onlyAsked = ({ harness, toolCalls }: Pick<Run, "harness" | "toolCalls">) =>
  harness === ASK_HARNESS && toolCalls === 0;

function endOf(run: Run): Status {
  const { outcome, verified } = run;
  if (outcome === "failed") return { tone: "bad", label: "Failed" };
  if (outcome === "gave_up") return { tone: "bad", label: "Gave up" };
  if (outcome === "cancelled") return { tone: "muted", label: "Cancelled" };
  const caveat = verified && run.verification.includes(NO_TEST_COUNT) ? `, with ${NO_TEST_COUNT}` : "";
  if (verified) return { tone: "good", label: `Verified${caveat}` };
  if (onlyAsked(run)) return { tone: "muted", label: "Asked" };
  return { tone: outcome === "succeeded" ? "warn" : "muted", label: "Finished, not verified" };
}

export const isOutOfQuota = ({ state, idle }: Run) => state === "idle" && idle?.reason === "rate_limited";

export const NOT_DELIVERED: Status = { tone: "warn", label: "Decision not delivered" };
export const NOT_DELIVERED_HEADING = "Decided, but the agent does not have it";

export function statusOf(run: Run): Status {
  if (run.state === "finished") return endOf(run);
  if (isOutOfQuota(run)) return { ...IDLE.rate_limited, until: run.idle?.until ?? undefined };
  if (run.state === "idle" && run.idle?.background) return { tone: "muted", label: "Waiting for its own work" };
  if (run.state === "idle") return run.idle ? IDLE[run.idle.reason] : { tone: "muted", label: "Idle" };
  const states = {
    waiting: { tone: "ask", label: run.owner ? "Needs a decision" : "Waiting for you" },
    paused: { tone: "ask", label: "Paused" },
    stuck: { tone: "bad", label: "Stuck" },
    working: { tone: "muted", label: "Working" },
  } as const;
  return states[run.state];
}

const TRENDS: Record<Trend, Status> = {
  passing: { tone: "good", label: "Passing" },
  converging: { tone: "good", label: "Converging" },
  flat: { tone: "warn", label: "Flat" },
  regressing: { tone: "bad", label: "Regressing" },
  oscillating: { tone: "warn", label: "Oscillating" },
  unknown: { tone: "muted", label: "Unknown" },
};

/** Where the checks stand. Only a verified run, or an unfinished one that is converging, is green. */
export function progressLine(run: Run): RunLine {
  const { status, trend, summary } = run.progress;
  if (run.verified && trend === "passing") return { tone: "good", label: "Verified", text: run.verification };
  if (trend === "passing") return { tone: "warn", label: "Not verified", text: run.verification };
  if (trend === "unknown" && status === "failing") return { tone: "bad", label: "Failing", text: summary };
  const { tone, label } = TRENDS[trend];
  return { tone: tone === "good" && run.state === "finished" ? "muted" : tone, label, text: summary, trend };
}

/** Whether the series counts failures. The label is all that says so: "Failures" for checks, else a metric's own name. */
export const countsFailures = ({ seriesLabel }: Run["progress"]) => /^fail/i.test(seriesLabel ?? "");

const MAYBE_STALE: RunLine = {
  tone: "warn",
  label: "Not verified",
  text: "Earlier events were still on their way when it asked, so its checks may be out of date.",
};

/** What a person should know of the run when deciding its request. */
export function runLines(run: Run, request?: { aheadOfBacklog?: boolean }): RunLine[] {
  const findings = openFindings(run).slice(0, 3);
  const line = (finding: Finding): RunLine => ({
    tone: finding.level === "stuck" ? "bad" : "warn",
    label: finding.level === "stuck" ? "Stuck" : "Warning",
    text: finding.summary,
  });
  const progress = progressLine(run);
  const isDoubtful = request?.aheadOfBacklog && progress.tone === "good";
  return [isDoubtful ? MAYBE_STALE : progress, ...findings.map(line)];
}

/** The same lines for the audit entry. */
export const linesForAudit = (lines: RunLine[]) => lines.map(({ label, text }) => clip(`${label}: ${text}`, 4000));

/** The same for a row, which has room for the harness only where no branch is known. */
export const runPlace = (run: Run) => runContextLabel(run.branch ? { ...run, harness: null } : run);
