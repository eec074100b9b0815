import { detectorOf } from "@/lib/core/detectors/all";
import { findConnectable } from "@/lib/harnesses/list";
import { type Finding, NO_TEST_COUNT, type Run } from "../protocol/runs";
import { clip, formatDuration } from "../text/format";
import { hasExited } from "./commands";
import { shortenPaths } from "./paths";
import { lastQuestion, resultAndQuestion, resultOf } from "./result";
import {
  formatUsd,
  isOutOfQuota,
  openFindings,
  progressLine,
  type RunLine,
  type Status,
  statusOf,
  stuckFindingOf,
} from "./run";
import { awaitsSendBack, isReviewed, needsReply } from "./triage";

/** What a row says of a run, beside its title and its place. Any part may be absent. */
export interface RowContent {
  /** At the right of the title, unless the run's changes are counted there. */
  figure?: Status;
  /** In place of a figure, how long ago this was. */
  at?: string | null;
  showsChanges?: boolean;
  /** Commands and names stand in backticks. */
  sentence?: string | null;
  /** The sentence may then take two lines. */
  saysWhyStuck?: boolean;
  /** Takes the place of the sentence once it has run for long. */
  tool?: { label: string; since: string };
  /** The one thing to know about its proof or its state. */
  status?: RunLine | null;
  facts?: (string | false | null | undefined)[];
}

const line = (tone: Status["tone"], label: string, text = ""): RunLine => ({ tone, label, text });
const muted = (label: string | null | undefined) => (label ? { tone: "muted" as const, label } : undefined);

const roughUsd = (usd: number) => (usd < 10 ? formatUsd(usd) : `$${Math.round(usd).toLocaleString("en-US")}`);

export const hasChecks = ({ progress }: Run) => progress.status !== "none" || progress.series.length > 0;

export const isFailing = ({ progress }: Run) => progress.status === "failing";

const planOf = ({ plan }: Run) =>
  plan?.total ? `${plan.done} of ${plan.total}${plan.blocked > 0 ? `, ${plan.blocked} blocked` : ""}` : null;

const findingLine = ({ level, reason, summary }: Finding) =>
  line(level === "stuck" ? "bad" : "warn", detectorOf(reason).label, summary);

/** A weakened check comes before all else, since it puts every other result in doubt. */
const weakenedOf = (run: Run) => openFindings(run).find(({ reason }) => reason === "checks_weakened");

function verifiedLine({ verification }: Run): RunLine {
  const tests = /^[\d,]+ tests?/.exec(verification)?.[0];
  const caveats = ["judged by the maker", NO_TEST_COUNT].filter((caveat) => verification.includes(caveat));
  return line("good", "Verified", [tests, ...caveats].filter(Boolean).join(", "));
}

/** Null where there is nothing to say: that a run has no checks would be on most rows. */
function proofOf(run: Run): RunLine | null {
  const weakened = weakenedOf(run);
  if (weakened) return findingLine(weakened);
  if (["failed", "gave_up", "cancelled"].includes(run.outcome ?? "")) return { ...statusOf(run), text: "" };
  const [finding] = openFindings(run);
  if (finding?.level === "stuck") return findingLine(finding);
  if (run.checkingSince && run.state !== "finished") return line("muted", "Checks running");
  if (run.verified) return verifiedLine(run);
  if (isFailing(run)) return line("bad", run.progress.summary.replace(" in the first round", ""));
  if (finding) return findingLine(finding);
  if (run.review.status === "ready" && hasChecks(run)) return line("warn", run.verification);
  return run.progress.status === "passing" ? line("muted", "Checks passed", "not verified") : null;
}

function stuckRow(run: Run, finding: Finding): RowContent {
  return {
    figure: finding.spentMs >= 60_000 ? { tone: "bad", label: formatDuration(finding.spentMs) } : undefined,
    at: finding.since,
    sentence: finding.summary,
    saysWhyStuck: true,
    facts: [planOf(run), finding.spentUsd ? `about ${roughUsd(finding.spentUsd)} since` : null],
  };
}

function workingRow(run: Run): RowContent {
  const [tool] = run.openTools;
  const finding = weakenedOf(run) ?? openFindings(run)[0];
  const { tone, trend, text } = progressLine(run);
  const trending = hasChecks(run) && (trend || isFailing(run)) ? { ...line(tone, text), trend } : null;
  const checks = run.checkingSince ? line("muted", "Checks running") : run.verified ? verifiedLine(run) : trending;
  return {
    figure: muted(planOf(run)),
    at: run.lastEventAt,
    sentence: run.currentItem,
    tool: tool && { label: shortenPaths(clip(tool.label, 60), run), since: tool.since },
    status: finding ? findingLine(finding) : checks,
  };
}

function endedRow(run: Run): RowContent {
  const { review, idle } = run;
  // An idle run's time is from `idle.since`, because heartbeats go on while its agent does nothing.
  const endedAt = run.finishedAt ?? idle?.since ?? run.lastEventAt;
  const row = { figure: muted(run.undated ? "undated" : null), at: endedAt, sentence: resultOf(run) };
  if (review.status === "ready") {
    const unfinishedPlan = run.plan && run.plan.done < run.plan.total && planOf(run);
    return {
      ...row,
      sentence: resultAndQuestion(run),
      showsChanges: true,
      status: proofOf(run),
      facts: [unfinishedPlan],
    };
  }
  if (review.status !== "none" && (run.finishedAt || isReviewed(run))) {
    return { ...row, status: line("muted", review.status === "accepted" ? "Accepted" : "Sent back") };
  }
  // A list's heading says that it is out of quota or paused.
  if (isOutOfQuota(run) && !idle?.until) return { ...row, sentence: idle?.message };
  if (idle?.background || idle?.reason === "rate_limited" || idle?.reason === "resource_down") {
    return { ...row, sentence: idle.message, status: { ...statusOf(run), text: "" } };
  }
  if (run.state === "paused" || !needsReply(run)) return { ...row, status: proofOf(run) };
  const takesNoReply = findConnectable(run.harness)?.wake === "never";
  return {
    ...row,
    sentence: lastQuestion(idle?.message ?? run.lastWords ?? ""),
    status: takesNoReply ? line("ask", "Reply at the terminal") : proofOf(run),
  };
}

function contentOf(run: Run): RowContent {
  const stuckOn = run.state === "stuck" && run.review.status !== "ready" && !isReviewed(run) && stuckFindingOf(run);
  if (stuckOn) return stuckRow(run, stuckOn);
  if (run.state === "waiting") return { figure: statusOf(run) };
  if (awaitsSendBack(run)) {
    const { at, note } = run.review;
    const next = hasExited(run) ? "open it to resume its agent" : "";
    return { at, sentence: note, status: line("warn", "Not delivered yet", next) };
  }
  return run.state === "working" ? workingRow(run) : endedRow(run);
}

export function rowOf(run: Run): RowContent {
  const row = contentOf(run);
  const { sentence, status } = row;
  return {
    ...row,
    sentence: sentence && clip(shortenPaths(sentence, run), 400),
    status: status && { ...status, text: shortenPaths(status.text, run) },
  };
}
