import type { IdleReason } from "../events";
import type { Finding, Run, Trend } from "../runs";
import { clip, formatDuration } from "../text";

export interface Status {
  tone: "good" | "bad" | "warn" | "ask" | "muted";
  label: string;
}

/** A line about a run: a status, and the sentence behind it. */
export interface RunLine extends Status {
  text: string;
  trend?: Trend;
}

export const formatUsd = (usd: number) =>
  usd > 0 && usd < 0.005 ? "<$0.01" : usd.toLocaleString("en-US", { style: "currency", currency: "USD" });

export const ago = (at: string, now: number) => `${formatDuration(now - Date.parse(at))} ago`.replaceAll(" ", "\u00a0");

/** Open findings that nobody dismissed, the gravest first. */
export const liveFindings = (run: Run): Finding[] =>
  run.findings
    .filter(({ open, dismissed }) => open && !dismissed)
    .sort((a, b) => Number(b.level === "stuck") - Number(a.level === "stuck"));

export const alarmOf = (run: Run) => liveFindings(run).find(({ level }) => level === "stuck");

export function findingLabel({ level, spentMs, spentUsd }: Finding): string {
  const money = spentUsd ? ` · ${formatUsd(spentUsd)} since` : "";
  return level === "stuck" ? `Stuck ${formatDuration(spentMs)}${money}` : "Warning";
}

const HARNESS_LABELS = new Map([
  ["claude-code", "Claude Code"],
  ["codex", "Codex"],
  ["opencode", "OpenCode"],
  ["gemini", "Gemini CLI"],
  ["langgraph", "LangGraph"],
]);

/** What tells runs apart: repo or project, branch, harness. */
export function placeOf(run: Run): string {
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
  needs_person: { tone: "ask", label: "Needs a word" },
  resource_down: { tone: "warn", label: "Blocked" },
  rate_limited: { tone: "warn", label: "Rate limited" },
  unexplained: { tone: "warn", label: "Stopped" },
};

function endOf({ outcome, verified }: Run): Status {
  if (outcome === "failed") return { tone: "bad", label: "Failed" };
  if (outcome === "gave_up") return { tone: "bad", label: "Gave up" };
  if (outcome === "cancelled") return { tone: "muted", label: "Cancelled" };
  if (verified) return { tone: "good", label: "Verified" };
  return { tone: outcome === "succeeded" ? "warn" : "muted", label: "Finished, not verified" };
}

export function statusOf(run: Run): Status {
  if (run.state === "finished") return endOf(run);
  if (run.state === "idle") return run.idle ? IDLE[run.idle.reason] : { tone: "muted", label: "Idle" };
  const states = {
    waiting: { tone: "ask", label: "Waiting for you" },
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

/** Where the checks stand. Green is for a verified run, or one still on its way there. */
export function progressLine(run: Run): RunLine {
  const { trend, summary } = run.progress;
  if (run.verified && trend === "passing") return { tone: "good", label: "Verified", text: run.verification };
  if (trend === "passing") return { tone: "warn", label: "Not verified", text: run.verification };
  const { tone, label } = TRENDS[trend];
  return { tone: tone === "good" && run.state === "finished" ? "muted" : tone, label, text: summary, trend };
}

/** What a person should know of the run when deciding its request. */
export function runLines(run: Run): RunLine[] {
  const findings = liveFindings(run).slice(0, 3);
  const line = (finding: Finding): RunLine => ({
    tone: finding.level === "stuck" ? "bad" : "warn",
    label: finding.level === "stuck" ? "Stuck" : "Warning",
    text: finding.summary,
  });
  return [progressLine(run), ...findings.map(line)];
}

/** The same lines for the audit entry. */
export const asShown = (lines: RunLine[]) => lines.map(({ label, text }) => clip(`${label}: ${text}`, 4000));
