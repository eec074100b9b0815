import { sum } from "@/lib/core/checks/shared/lines";
import type { EventRef } from "@/lib/core/log";
import type { CheckResult, EventOf } from "@/lib/protocol/events";
import type { Verdict } from "@/lib/protocol/runs";
import { isoTimestamp } from "@/lib/text/timestamp";
import { groupBy } from "@/lib/values/group-by";
import { digest } from "../steps/fingerprint";
import { applyResults, type Change, type Report } from "./apply-results";
import { keepBounded, trackKey } from "./bounds";
import { weakLevelOf } from "./levels";
import { readResult } from "./read-result";
import { numberRound } from "./rounds";
import { failingChecks, newTrack, type ProgressMemory, type Result } from "./state";
import { toJudgedCheck } from "./to-judged-check";
import { endChecking, newerChecks, workOf } from "./trees";

/** Who does the work, to tell whether a judge is the maker. */
export interface Maker {
  harness?: string;
  model?: string;
}

function isMaker(judge: string | undefined, maker: Maker): boolean {
  const names = ["self", "agent", "maker", maker.harness, maker.model];
  return judge !== undefined && names.some((name) => name?.toLowerCase() === judge.toLowerCase());
}

/** Results that share a name are one check, and a failure among them wins. */
function merge(twins: [CheckResult, ...CheckResult[]]): CheckResult {
  if (twins.length === 1) return twins[0];
  const all = <K extends keyof CheckResult>(key: K) =>
    twins.map((twin) => twin[key]).filter((one) => one !== undefined);
  const added = (key: "passed" | "failed" | "skipped") => (all(key).length > 0 ? sum(all(key)) : undefined);
  return {
    ...twins[0],
    ok: all("ok").length > 0 ? all("ok").every(Boolean) : undefined,
    output: [...new Set(all("output"))].join("\n") || undefined,
    passed: added("passed"),
    failed: added("failed"),
    skipped: added("skipped"),
    failing: all("failing").length > 0 ? all("failing").flat() : undefined,
  };
}

function checksOf(event: EventOf<"verdict">): Map<string, CheckResult> {
  const failures = (event.failures ?? []).map(({ name, output }) => ({ name, output, ok: false }));
  const byName = groupBy([...(event.checks ?? []), ...failures], (check) => check.name);
  return new Map([...byName].map(([name, twins]) => [name, merge(twins)]));
}

function coverageOf(event: EventOf<"verdict">): Report["covers"] {
  if (event.checks?.length) return "listed";
  if (event.failures?.length) return "failures";
  return event.ok ? "all" : "listed";
}

/** A reported pass outranks the agent's own failed runs, if it is of the same kind or the work has changed since. */
function settleAgentFailures(memory: ProgressMemory, results: Result[]): void {
  const kinds = new Set(results.map((result) => result.kind));
  memory.lost.agentFailure = false;
  memory.derived = memory.derived.filter(
    (track) =>
      !track.from &&
      !track.lapsed &&
      failingChecks(track).some(
        (check) => check.edits === memory.edits && !kinds.has(check.kind) && !kinds.has("other"),
      ),
  );
}

function applyReport(memory: ProgressMemory, subject: string | null, report: Report): Change[] {
  const { results, covers } = report;
  const track = memory.reported.find((each) => each.subject === subject) ?? newTrack(subject);
  const clearsEverything = covers === "all" && subject === null;
  memory.reported = [...(clearsEverything ? [] : memory.reported.filter((each) => each !== track)), track];
  track.lastVerdict = memory.verdicts;

  const key = trackKey(subject);
  const evictedCheck = new Map(
    memory.evicted.filter((entry) => entry.track === key).map((entry) => [entry.check, entry]),
  );
  const reported = new Set(results.map((result) => digest(result.name)));
  memory.evicted = memory.evicted.filter((entry) => {
    if (entry.track !== key) return !clearsEverything;
    return covers !== "all" && !reported.has(entry.check) && !(covers === "failures" && entry.failures > 0);
  });
  if (clearsEverything) memory.lost = { agentFailure: memory.lost.agentFailure, notPassed: false, edits: null };

  return applyResults(
    track,
    report,
    (name) => evictedCheck.get(digest(name)),
    memory.evicted.filter((entry) => entry.track === key),
  );
}

export function observeVerdict(
  memory: ProgressMemory,
  event: EventOf<"verdict">,
  ref: EventRef,
  maker: Maker,
): Verdict {
  memory.verdicts += 1;
  const given = checksOf(event);
  const results = [...given.values()].map((check) => readResult(check, event.ok));
  const ok = event.ok && results.every((result) => result.ok);
  if (results.length === 0 || (!ok && results.every((result) => result.ok))) {
    const name = [event.judge, "verdict"].find((each) => each && !given.has(each)) ?? "whole verdict";
    results.push({ ...readResult({ name, ok }, ok), kind: "other", unnamed: true });
  }

  const subject = event.subject ?? null;
  // Release 0.1.0 stored this field unchecked.
  const tree = typeof event.tree === "string" ? event.tree : undefined;
  const weakLevel = weakLevelOf(memory.levels, event);
  // A run that has reported no edit may not report them at all.
  const work = tree ?? (memory.edits > 0 ? workOf(memory) : undefined);
  const report = { ref, edits: endChecking(memory, tree), judge: event.judge ?? null, tree, weakLevel, work };
  const trackNow = () => memory.reported.find((each) => each.subject === subject);
  const newer = newerChecks(memory, trackNow(), tree);
  const byMaker = isMaker(event.judge, maker);
  let changes: Change[] = results.map((now) => ({ now, before: undefined }));
  if (newer.size === 0) {
    if (tree === undefined || !memory.snapshot) delete memory.editing;
    changes = applyReport(memory, subject, { ...report, results, covers: coverageOf(event) });
    memory.judgedByMaker = byMaker;
    if (ok) settleAgentFailures(memory, results);
  } else {
    const rest = results.filter((result) => !result.unnamed && !newer.has(result.name));
    if (rest.length > 0) applyReport(memory, subject, { ...report, results: rest, covers: "listed" });
  }
  const stillFailing = (trackNow()?.checks ?? []).filter((check) => !check.ok && check.ref.id !== ref.id);
  keepBounded(memory);

  const checks = changes.filter(({ now }) => !now.unnamed).map((each) => toJudgedCheck(each, given.get(each.now.name)));
  return {
    id: ref.id,
    at: isoTimestamp(ref.at),
    round: numberRound(memory, event.checks?.length ? JSON.stringify([subject, tree, event.commit]) : null, checks),
    ok,
    checks,
    failures: checks.filter((check) => !check.ok).map(({ name, output }) => ({ name, output })),
    judge: event.judge ?? null,
    derived: false,
    byMaker,
    node: event.node ?? null,
    subject,
    commit: event.commit ?? null,
    ...(tree !== undefined && { tree }),
    level: event.level ?? null,
    ...(ok && weakLevel !== undefined && { belowMinimum: true }),
    ...(stillFailing.length > 0 && { stillFailing: stillFailing.slice(0, 20).map(({ name }) => name) }),
    evidence: event.evidence ?? [],
  };
}
