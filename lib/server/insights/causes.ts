import { posix } from "node:path";
import { and, eq, isNull } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { requests } from "@/db/schema/requests";
import { rules } from "@/db/schema/rules";
import { runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import { chooseRules } from "@/lib/core/rules/choose";
import { draftMatches, labelOf } from "@/lib/core/rules/draft";
import { readAction } from "@/lib/core/rules/read-action";
import { dangerOfRequest } from "@/lib/present/decidable";
import { byRules } from "@/lib/protocol/decided-by";
import type { Cause } from "@/lib/protocol/insights";
import type { Context } from "@/lib/server/context/context";
import { projectInScope, runInScope } from "@/lib/server/context/scope";
import { approvalReader, isForRules } from "@/lib/server/rules/approvals";
import { isActive } from "@/lib/server/rules/in-force";
import type { RunSpan } from "@/lib/server/runs/time-spans";
import { clip } from "@/lib/text/format";
import { groupBy } from "@/lib/values/group-by";

type RequestRow = typeof requests.$inferSelect;
type Lost = RunSpan & { part: Cause["part"] };

const MOST_CAUSES = 12;
const EXAMPLES = 20;
const SLICE = 200;

const LABELS: Record<string, string> = {
  request: "other requests",
  paused: "a pause that a person had set",
  needs_person: "waiting for a reply",
  unexplained: "unattended runs waiting for a prompt",
  rate_limited: "rate limits",
  resource_down: "a resource being down",
};

const code = (text: string) => `\`${clip(text.replace(/[`\s]+/g, " "), 80)}\``;

/** Requests with one label are one cause. */
function labelOfRequest({ asked }: RequestRow): string {
  if (asked.kind === "question") return "waiting for answers to questions";
  const action = readAction(asked.action);
  if (!action) return `approval of “${clip(asked.title, 80)}”`;
  if (action.kind === "command") return `approval for ${code(labelOf(action))}`;
  if (action.kind !== "path") return `approval for ${code(action.tool)}`;
  const folders = [...new Set(action.paths.map((path) => `${posix.dirname(path)}/`))];
  return `approval for ${action.access === "edit" ? "edits" : "reading"} in ${code(folders.join(", "))}`;
}

/** In slices, and without what was asked, which can be large. */
async function readRequests(ctx: Context, ids: string[]) {
  const read = new Map<string, { id: string; at: number; label: string; status: string; outcome?: string }>();
  for (let start = 0; start < ids.length; start += SLICE) {
    for (const row of await ctx.db
      .select()
      .from(requests)
      .where(and(runInScope(ctx, requests.runId), amongIds(requests.id, ids.slice(start, start + SLICE))))) {
      const { id, createdAt, status, decision } = row;
      // A request that a rule decided on arrival cost no wait.
      if (decision?.by.kind === "rule" && Date.parse(decision.at) - createdAt.getTime() < 1000) continue;
      read.set(id, { id, at: createdAt.getTime(), label: labelOfRequest(row), status, outcome: decision?.outcome });
    }
  }
  return read;
}

/** How many requests wait in each project, by label. A wait that overlaps an older one has no span to be found by. */
async function countPendingByLabel(ctx: Context, projectIds: string[]) {
  const rows = await ctx.db
    .select({ id: requests.id, projectId: runs.projectId })
    .from(requests)
    .innerJoin(runs, eq(runs.id, requests.runId))
    .where(
      and(projectInScope(ctx, runs.projectId), amongIds(runs.projectId, projectIds), eq(requests.status, "pending")),
    );
  const asked = await readRequests(
    ctx,
    rows.map(({ id }) => id),
  );
  return (projectId: string, label: string) =>
    rows.filter((row) => row.projectId === projectId && asked.get(row.id)?.label === label).length;
}

/**
 * The rule, or the rules together, that would answer all these requests today, or else the first of those left from
 * which one can be drafted. For what looks destructive, only a rule that `rejects` is suggested.
 */
async function suggestRule(
  ctx: Context,
  ids: string[],
  projectId: string,
  rejects: boolean,
): Promise<Pick<Cause, "rule" | "draftFrom">> {
  if (ids.length === 0) return { rule: null, draftFrom: null };
  const activeRules = await ctx.db
    .select()
    .from(rules)
    .where(
      and(projectInScope(ctx, rules.projectId), eq(rules.projectId, projectId), isNull(rules.runId), isActive(ctx)),
    )
    .orderBy(rules.createdAt, rules.id);
  const answering = new Set<string>();
  for (let start = 0; start < ids.length; start += EXAMPLES) {
    const slice = ids.slice(start, start + EXAMPLES);
    const rows = await ctx.db
      .select()
      .from(requests)
      .where(and(runInScope(ctx, requests.runId), amongIds(requests.id, slice)));
    const approvalOf = await approvalReader(
      ctx,
      rows.map(({ runId }) => runId),
    );
    const decidable = rows
      .filter(isForRules)
      .sort((a, b) => slice.indexOf(a.id) - slice.indexOf(b.id))
      .map((row) => ({ id: row.id, mayDraft: rejects || !dangerOfRequest(row.asked), ...approvalOf(row) }));
    const answers = decidable.map((asked) => chooseRules(activeRules, asked));
    const left = decidable.filter((_, index) => answers[index]?.length === 0);
    if (left.length > 0 || decidable.length < rows.length) {
      return {
        rule: null,
        draftFrom: left.find((asked) => asked.mayDraft && "matches" in draftMatches(asked))?.id ?? null,
      };
    }
    for (const deciding of answers) answering.add(byRules(deciding).name);
  }
  const [only, other] = answering;
  return { rule: only && !other ? only : null, draftFrom: null };
}

const msOf = (spans: RunSpan[]) => spans.reduce((sum, { from, to }) => sum + to - from, 0);
const isLost = (span: RunSpan): span is Lost => ["waitingMs", "loopingMs", "blockedMs"].includes(span.part);

export type Wait = Pick<Cause, "label" | "ms">;

/** What the time that was lost went to, costliest first, and the longest wait with its projects taken together. */
export async function causesOf(ctx: Context, spans: RunSpan[]): Promise<{ causes: Cause[]; longestWait?: Wait }> {
  const lost = spans.filter(isLost);
  const asked = await readRequests(ctx, [...new Set(lost.flatMap(({ request }) => request ?? []))]);
  const owners = await ctx.db
    .select({ runId: runs.id, projectId: projects.id, project: projects.name })
    .from(runs)
    .innerJoin(projects, eq(projects.id, runs.projectId))
    .where(and(projectInScope(ctx, runs.projectId), amongIds(runs.id, [...new Set(lost.map(({ runId }) => runId))])));
  const ownerOf = new Map(owners.map((owner) => [owner.runId, owner]));
  const labelled = lost.flatMap((span) => {
    const owner = ownerOf.get(span.runId);
    const label = span.request ? asked.get(span.request)?.label : (LABELS[span.cause ?? ""] ?? "going round in loops");
    return owner && label ? [{ ...span, ...owner, label }] : [];
  });
  const costliest = [...groupBy(labelled, ({ projectId, label }) => projectId + label).values()]
    .sort((a, b) => msOf(b) - msOf(a))
    .slice(0, MOST_CAUSES);

  const pendingOf = await countPendingByLabel(
    ctx,
    costliest.map(([{ projectId }]) => projectId),
  );
  const causes: Cause[] = [];
  for (const group of costliest) {
    const [{ project, projectId, part, label, runId }] = group;
    const byRun = [...groupBy(group, (span) => span.runId)].sort(([, a], [, b]) => msOf(b) - msOf(a));
    const all = [...new Set(group.flatMap(({ request }) => asked.get(request ?? "") ?? []))].sort(
      (a, b) => b.at - a.at,
    );
    const approved = all.filter(({ outcome }) => outcome === "approved");
    const rejected = all.filter(({ outcome }) => outcome === "rejected");
    // One that still waits comes first, since saving the rule then answers it.
    const examples = [...new Set([...all.filter(({ status }) => status === "pending"), ...all])].map(({ id }) => id);
    const { rule, draftFrom } = await suggestRule(ctx, examples, projectId, rejected.length > approved.length);
    const pending = pendingOf(projectId, label);
    causes.push({
      project,
      part,
      label,
      ms: msOf(group),
      runs: byRun.length,
      worstRunId: byRun[0]?.[0] ?? runId,
      requests: all.length,
      approved: approved.length,
      rejected: rejected.length,
      pending,
      draftFrom,
      // A rule decides a request as it arrives, and leaves those that were already waiting.
      rule: pending === 0 ? rule : null,
    });
  }
  const waits = labelled.filter(({ part }) => part === "waitingMs");
  const [longestWait] = [...groupBy(waits, ({ label }) => label)]
    .map(([label, all]) => ({ label, ms: msOf(all) }))
    .sort((a, b) => b.ms - a.ms);
  return { causes, longestWait };
}
