import { sum } from "@/lib/checks/lines";
import type { CheckResult, EventOf } from "@/lib/protocol/events";
import type { Verdict } from "@/lib/protocol/runs";
import type { Moment } from "../signal";
import { digest } from "../steps/fingerprint";
import { applyResults, type Report } from "./apply-results";
import { keepBounded, trackKey } from "./bounds";
import { readResult } from "./read-result";
import { failingChecks, newTrack, type ProgressMemory, type Result } from "./state";
import { toJudgedCheck } from "./to-judged-check";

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
  const byName = new Map<string, [CheckResult, ...CheckResult[]]>();
  for (const check of [...(event.checks ?? []), ...failures]) {
    const twins = byName.get(check.name);
    if (twins) twins.push(check);
    else byName.set(check.name, [check]);
  }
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
  memory.derived = memory.derived.filter((track) =>
    failingChecks(track).some((check) => check.edits === memory.edits && !kinds.has(check.kind) && !kinds.has("other")),
  );
}

export function observeVerdict(
  memory: ProgressMemory,
  event: EventOf<"verdict">,
  moment: Moment,
  maker: Maker,
): Verdict {
  memory.verdicts += 1;
  delete memory.editing;
  const given = checksOf(event);
  const results = [...given.values()].map((check) => readResult(check, event.ok));
  const ok = event.ok && results.every((result) => result.ok);
  if (results.length === 0 || (!ok && results.every((result) => result.ok))) {
    const name = [event.judge, "verdict"].find((each) => each && !given.has(each)) ?? "whole verdict";
    results.push({ ...readResult({ name, ok }, ok), kind: "other", unnamed: true });
  }

  const subject = event.subject ?? null;
  const covers = coverageOf(event);
  const track = memory.reported.find((each) => each.subject === subject) ?? newTrack(subject);
  const clearsEverything = covers === "all" && subject === null;
  memory.reported = [...(clearsEverything ? [] : memory.reported.filter((each) => each !== track)), track];
  track.lastVerdict = memory.verdicts;

  const key = trackKey(subject);
  const shelved = new Map(memory.shelf.filter((entry) => entry.track === key).map((entry) => [entry.check, entry]));
  const reported = new Set(results.map((result) => digest(result.name)));
  memory.shelf = memory.shelf.filter((entry) => {
    if (entry.track !== key) return !clearsEverything;
    return covers !== "all" && !reported.has(entry.check) && !(covers === "failures" && entry.failures > 0);
  });
  if (clearsEverything) memory.lost = { ...memory.lost, unsound: false, edits: null };

  const changes = applyResults(
    track,
    { results, moment, edits: memory.edits, judge: event.judge ?? null, covers },
    (name) => shelved.get(digest(name)),
    memory.shelf.filter((entry) => entry.track === key),
  );
  memory.judgedByMaker = isMaker(event.judge, maker);
  if (ok) settleAgentFailures(memory, results);
  keepBounded(memory);

  const checks = changes.filter(({ now }) => !now.unnamed).map((each) => toJudgedCheck(each, given.get(each.now.name)));
  return {
    id: moment.id,
    at: new Date(moment.at).toISOString(),
    round: memory.verdicts,
    ok,
    checks,
    failures: checks.filter((check) => !check.ok).map(({ name, output }) => ({ name, output })),
    judge: event.judge ?? null,
    derived: false,
    byMaker: memory.judgedByMaker,
    node: event.node ?? null,
    subject,
    commit: event.commit ?? null,
    level: event.level ?? null,
    evidence: event.evidence ?? [],
  };
}
