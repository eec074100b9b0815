import { setImmediate as yieldToOthers } from "node:timers/promises";
import { and, desc, eq, gte } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import { rules } from "@/db/schema/rules";
import { runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import { type ApprovalRequest, chooseRules, matchesAnyPart } from "@/lib/core/rules/choose";
import { labelOf } from "@/lib/core/rules/draft";
import { readAction } from "@/lib/core/rules/read-action";
import { deciderOf } from "@/lib/protocol/decided-by";
import { MOST_WAITING, type RuleInput, type RulePreview } from "@/lib/protocol/rules";
import type { Context } from "@/lib/server/context/context";
import { projectInScope, runInScope } from "@/lib/server/context/scope";
import { approvalReader, isForRules } from "@/lib/server/rules/approvals";
import { isActive, type RuleRow } from "@/lib/server/rules/in-force";
import { resolveRule } from "@/lib/server/rules/resolve";
import { groupBy } from "@/lib/values/group-by";
import { ancestryOf } from "./ancestry";
import { removeOverlaps } from "./remove-overlaps";

const REPLAY_MS = 90 * 86_400_000;
const MAX_REQUESTS = 5000;
const SLICE = 100;
const SHOWN = 10;

type Candidate = Pick<RuleRow, "runId" | "outcome" | "match">;
type Past = Omit<typeof requests.$inferSelect, "asked"> & { action: string | null; overruled: boolean };

/** What `rulesInForce` does, for a run and its ancestors that are already known. */
const binds = (rule: Candidate, path: string[]) =>
  rule.runId === null || rule.runId === path[0] || (rule.outcome === "rejected" && path.includes(rule.runId));

/** A draft answers a request if it matches a part of it, and all the rules together then decide as it does. */
function judge(drafts: Candidate[], others: Candidate[], asked: ApprovalRequest) {
  const reading = readAction(asked.action);
  if (!reading || !matchesAnyPart(drafts, asked)) return { action: null, overruled: false };
  const all = [...drafts, ...others];
  if (chooseRules(all, asked)[0]?.outcome === drafts[0]?.outcome) return { action: labelOf(reading), overruled: false };
  const approving = all.filter(({ outcome }) => outcome === "approved");
  return { action: null, overruled: chooseRules(approving, asked).length > 0 };
}

/** A wait is only saved while nothing else that the rule leaves open held the same family of runs. */
function savedMs(ctx: Context, past: Past[], ancestry: Map<string, string[]>): number {
  const waits = past
    .filter(({ blocking }) => blocking)
    .map(({ runId, createdAt, closedAt, expiresAt, action }) => ({
      family: ancestry.get(runId)?.at(-1) ?? runId,
      from: createdAt.getTime(),
      to: Math.min(closedAt?.getTime() ?? ctx.clock.now(), expiresAt?.getTime() ?? Infinity),
      rank: action === null ? 0 : 1,
    }));
  return [...groupBy(waits, ({ family }) => family).values()]
    .flatMap(removeOverlaps)
    .reduce((sum, { from, to, rank }) => sum + rank * (to - from), 0);
}

function differences(answered: Past[], outcome: RuleInput["outcome"]): RulePreview["different"] {
  return answered.flatMap(({ id, action, createdAt, decision }) => {
    if (!decision || decision.outcome === "answered") return [];
    const did = decision.input === undefined ? decision.outcome : "edited";
    const { note = null } = decision;
    const by = deciderOf(decision.by, "The");
    return did === outcome ? [] : [{ id, action: action ?? "", at: createdAt.toISOString(), by, did, note }];
  });
}

/** Replays a rule on the project's past requests, beside the rules that are in force today. */
export async function previewRule(ctx: Context, input: RuleInput): Promise<RulePreview> {
  const { projectId, runId, request } = await resolveRule(ctx, input);
  const drafts = [input.match, ...(input.also ?? [])].map((match) => ({ runId, outcome: input.outcome, match }));
  const others = await ctx.db
    .select()
    .from(rules)
    .where(and(projectInScope(ctx, rules.projectId), eq(rules.projectId, projectId), isActive(ctx)));
  const earliest = new Date(ctx.clock.now() - REPLAY_MS);
  const listed = await ctx.db
    .select({ id: requests.id, runId: requests.runId, createdAt: requests.createdAt })
    .from(requests)
    .innerJoin(runs, eq(runs.id, requests.runId))
    .where(and(projectInScope(ctx, runs.projectId), eq(runs.projectId, projectId), gte(requests.createdAt, earliest)))
    .orderBy(desc(requests.createdAt))
    .limit(MAX_REQUESTS);
  const runIds = [...listed, ...(request ? [request] : [])].map((row) => row.runId);
  const ancestry = await ancestryOf(ctx, runIds);
  const approvalOf = await approvalReader(ctx, runIds);
  const replay = (row: typeof requests.$inferSelect) => {
    const inForce = (all: Candidate[]) => all.filter((rule) => binds(rule, ancestry.get(row.runId) ?? []));
    return judge(isForRules(row) ? inForce(drafts) : [], inForce(others), approvalOf(row));
  };

  const past: Past[] = [];
  for (let start = 0; start < listed.length; start += SLICE) {
    const ids = listed.slice(start, start + SLICE).map(({ id }) => id);
    for (const row of await ctx.db
      .select()
      .from(requests)
      .where(and(runInScope(ctx, requests.runId), amongIds(requests.id, ids)))
      .orderBy(desc(requests.createdAt))) {
      const { asked: _, ...rest } = row;
      past.push({ ...rest, ...replay(row) });
      await yieldToOthers();
    }
  }
  const answered = past.filter(({ action }) => action !== null);
  const different = differences(answered, input.outcome);
  return {
    examined: past.length,
    since: (listed[MAX_REQUESTS - 1]?.createdAt ?? earliest).toISOString(),
    answered: answered.length,
    savedMs: savedMs(ctx, past, ancestry),
    overruled: past.filter(({ overruled }) => overruled).length,
    actions: [...groupBy(answered, ({ action }) => action ?? "")]
      .map(([action, all]) => ({ action, count: all.length }))
      .sort((a, b) => b.count - a.count)
      .slice(0, SHOWN),
    withdrawn: answered.filter(({ status }) => status === "withdrawn").length,
    differentCount: different.length,
    different: different.slice(0, SHOWN),
    waiting: answered
      .filter(({ id, status }) => status === "pending" && id !== request?.id)
      .toReversed()
      .slice(0, MOST_WAITING)
      .map(({ id, action, createdAt }) => ({ id, action: action ?? "", at: createdAt.toISOString() })),
    answersRequest: request?.status === "pending" && replay(request).action !== null,
  };
}
