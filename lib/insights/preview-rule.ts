import { setImmediate as yieldToOthers } from "node:timers/promises";
import { and, desc, eq, gte } from "drizzle-orm";
import { db } from "@/db/database";
import { requests } from "@/db/schema/requests";
import { rules } from "@/db/schema/rules";
import { runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import type { RuleInput, RulePreview } from "@/lib/protocol/rules";
import { isActive, type RuleRow } from "@/lib/rules/in-force";
import { chooseRule } from "@/lib/rules/match/choose";
import { labelOf } from "@/lib/rules/match/draft";
import { readAction } from "@/lib/rules/match/read-action";
import { resolveRule } from "@/lib/rules/resolve";
import { groupBy } from "./group-by";
import { linesOf } from "./lines";
import { oneAtATime } from "./one-at-a-time";

const REPLAY_MS = 90 * 86_400_000;
const MAX_REQUESTS = 5000;
const SLICE = 100;
const SHOWN = 10;

type Candidate = Pick<RuleRow, "runId" | "outcome" | "match">;
type Past = Omit<typeof requests.$inferSelect, "asked"> & { action: string | null; overruled: boolean };

/** What `rulesInForce` does, for a run and its ancestors that are already known. */
const binds = (rule: Candidate, line: string[]) =>
  rule.runId === null || rule.runId === line[0] || (rule.outcome === "rejected" && line.includes(rule.runId));

function judge(draft: Candidate, others: Candidate[], row: typeof requests.$inferSelect, line: string[]) {
  const asked = { action: row.asked.action, masked: row.masked };
  const decidable = row.asked.kind === "approval" && !row.asked.terminalOnly;
  const reading = decidable && binds(draft, line) ? readAction(asked.action) : null;
  if (!reading || !chooseRule([draft], asked)) return { action: null, overruled: false };
  const rivals = others.filter((rule) => rule.outcome === "rejected" && binds(rule, line));
  const wins = chooseRule([draft, ...rivals], asked) === draft;
  return { action: wins ? labelOf(reading) : null, overruled: !wins };
}

/** A wait is only saved while nothing else that the rule leaves open held the same family of runs. */
function savedMs(past: Past[], lines: Map<string, string[]>): number {
  const waits = past
    .filter(({ blocking }) => blocking)
    .map(({ runId, createdAt, closedAt, action }) => ({
      family: lines.get(runId)?.at(-1) ?? runId,
      from: createdAt.getTime(),
      to: closedAt?.getTime() ?? Date.now(),
      rank: action === null ? 0 : 1,
    }));
  return [...groupBy(waits, ({ family }) => family).values()]
    .flatMap(oneAtATime)
    .reduce((sum, { from, to, rank }) => sum + rank * (to - from), 0);
}

function differences(answered: Past[], outcome: RuleInput["outcome"]): RulePreview["different"] {
  return answered.flatMap(({ id, action, createdAt, decision }) => {
    if (!decision || decision.outcome === "answered") return [];
    const did = decision.input === undefined ? decision.outcome : "edited";
    const { note = null } = decision;
    const by = decision.by.kind === "rule" ? `The rule “${decision.by.name}”` : decision.by.name;
    return did === outcome ? [] : [{ id, action: action ?? "", at: createdAt.toISOString(), by, did, note }];
  });
}

/** Replays a rule on the project's past requests, beside the reject rules that are in force today. */
export async function previewRule(input: RuleInput): Promise<RulePreview> {
  const { projectId, runId, request } = await resolveRule(db(), input);
  const draft = { runId, outcome: input.outcome, match: input.match };
  const others = await db()
    .select()
    .from(rules)
    .where(and(eq(rules.projectId, projectId), isActive()));
  const earliest = new Date(Date.now() - REPLAY_MS);
  const listed = await db()
    .select({ id: requests.id, runId: requests.runId, createdAt: requests.createdAt })
    .from(requests)
    .innerJoin(runs, eq(runs.id, requests.runId))
    .where(and(eq(runs.projectId, projectId), gte(requests.createdAt, earliest)))
    .orderBy(desc(requests.createdAt))
    .limit(MAX_REQUESTS);
  const lines = await linesOf(
    db(),
    [...listed, ...(request ? [request] : [])].map((row) => row.runId),
  );

  const past: Past[] = [];
  for (let start = 0; start < listed.length; start += SLICE) {
    const ids = listed.slice(start, start + SLICE).map(({ id }) => id);
    for (const row of await db()
      .select()
      .from(requests)
      .where(amongIds(requests.id, ids))
      .orderBy(desc(requests.createdAt))) {
      const { asked: _, ...rest } = row;
      past.push({ ...rest, ...judge(draft, others, row, lines.get(row.runId) ?? []) });
      await yieldToOthers();
    }
  }
  const answered = past.filter(({ action }) => action !== null);
  const different = differences(answered, input.outcome);
  return {
    examined: past.length,
    since: (listed[MAX_REQUESTS - 1]?.createdAt ?? earliest).toISOString(),
    answered: answered.length,
    savedMs: savedMs(past, lines),
    overruled: past.filter(({ overruled }) => overruled).length,
    actions: [...groupBy(answered, ({ action }) => action ?? "")]
      .map(([action, all]) => ({ action, count: all.length }))
      .sort((a, b) => b.count - a.count)
      .slice(0, SHOWN),
    withdrawn: answered.filter(({ status }) => status === "withdrawn").length,
    differentCount: different.length,
    different: different.slice(0, SHOWN),
    answersRequest:
      request?.status === "pending" && judge(draft, others, request, lines.get(request.runId) ?? []).action !== null,
  };
}
