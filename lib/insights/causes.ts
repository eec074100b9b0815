import { posix } from "node:path";
import { and, eq, isNull } from "drizzle-orm";
import { db } from "@/db/database";
import { projects } from "@/db/schema/access";
import { requests } from "@/db/schema/requests";
import { rules } from "@/db/schema/rules";
import { runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import type { Cause } from "@/lib/protocol/insights";
import { clip } from "@/lib/protocol/text";
import { isActive } from "@/lib/rules/in-force";
import { chooseRule } from "@/lib/rules/match/choose";
import { draftMatch, labelOf } from "@/lib/rules/match/draft";
import { readAction } from "@/lib/rules/match/read-action";
import type { RunSpan } from "@/lib/runs/time-spans";
import { groupBy } from "./group-by";

type RequestRow = typeof requests.$inferSelect;
type Lost = RunSpan & { part: Cause["part"] };

const MOST_CAUSES = 12;
const MOST_EXAMPLES = 20;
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
async function readRequests(ids: string[]) {
  const read = new Map<string, { id: string; at: number; label: string; status: string; outcome?: string }>();
  for (let start = 0; start < ids.length; start += SLICE) {
    for (const row of await db()
      .select()
      .from(requests)
      .where(amongIds(requests.id, ids.slice(start, start + SLICE)))) {
      const { id, createdAt, status, decision } = row;
      // What a rule answers takes no time.
      if (decision?.by.kind === "rule" && Date.parse(decision.at) - createdAt.getTime() < 1000) continue;
      read.set(id, { id, at: createdAt.getTime(), label: labelOfRequest(row), status, outcome: decision?.outcome });
    }
  }
  return read;
}

/** The rule that would answer these requests today, or else the first of those left from which one can be drafted. */
async function cureFor(ids: string[], projectId: string): Promise<Partial<Cause>> {
  const rows = await db().select().from(requests).where(amongIds(requests.id, ids));
  const standing = await db()
    .select()
    .from(rules)
    .where(and(eq(rules.projectId, projectId), isNull(rules.runId), isActive()));
  const approvals = rows
    .filter(({ asked }) => asked.kind === "approval")
    .sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id))
    .map(({ id, asked: { action }, masked }) => ({ id, action, masked }));
  const answers = approvals.map((asked) => chooseRule(standing, asked));
  const left = approvals.filter((_, index) => !answers[index]);
  if (left.length === 0) return { rule: answers[0]?.name ?? null };
  return { draftFrom: left.find((asked) => "match" in draftMatch(asked))?.id ?? null };
}

const msOf = (spans: RunSpan[]) => spans.reduce((sum, { from, to }) => sum + to - from, 0);
const isLost = (span: RunSpan): span is Lost => ["waitingMs", "loopingMs", "blockedMs"].includes(span.part);

export type Wait = Pick<Cause, "label" | "ms">;

/** What the time that was lost went to, costliest first, and the longest wait with its projects taken together. */
export async function causesOf(spans: RunSpan[]): Promise<{ causes: Cause[]; longestWait?: Wait }> {
  const lost = spans.filter(isLost);
  const asked = await readRequests([...new Set(lost.flatMap(({ request }) => request ?? []))]);
  const owners = await db()
    .select({ runId: runs.id, projectId: projects.id, project: projects.name })
    .from(runs)
    .innerJoin(projects, eq(projects.id, runs.projectId))
    .where(amongIds(runs.id, [...new Set(lost.map(({ runId }) => runId))]));
  const ownerOf = new Map(owners.map((owner) => [owner.runId, owner]));
  const labelled = lost.flatMap((span) => {
    const owner = ownerOf.get(span.runId);
    const label = span.request ? asked.get(span.request)?.label : (LABELS[span.cause ?? ""] ?? "going round in loops");
    return owner && label ? [{ ...span, ...owner, label }] : [];
  });
  const costliest = [...groupBy(labelled, ({ projectId, label }) => projectId + label).values()]
    .sort((a, b) => msOf(b) - msOf(a))
    .slice(0, MOST_CAUSES);

  const causes: Cause[] = [];
  for (const group of costliest) {
    const [{ project, projectId, part, label, runId }] = group;
    const byRun = [...groupBy(group, (span) => span.runId)].sort(([, a], [, b]) => msOf(b) - msOf(a));
    const all = [...new Set(group.flatMap(({ request }) => asked.get(request ?? "") ?? []))].sort(
      (a, b) => b.at - a.at,
    );
    const approved = all.filter(({ outcome }) => outcome === "approved");
    // One that still waits comes first, since saving the rule then answers it.
    const examples = [...new Set([...all.filter(({ status }) => status === "pending"), ...all])].slice(
      0,
      MOST_EXAMPLES,
    );
    causes.push({
      project,
      part,
      label,
      ms: msOf(group),
      runs: byRun.length,
      worstRunId: byRun[0]?.[0] ?? runId,
      requests: all.length,
      approved: approved.length,
      rejected: all.filter(({ outcome }) => outcome === "rejected").length,
      draftFrom: null,
      rule: null,
      ...(examples.length > 0 &&
        (await cureFor(
          examples.map(({ id }) => id),
          projectId,
        ))),
    });
  }
  const waits = labelled.filter(({ part }) => part === "waitingMs");
  const [longestWait] = [...groupBy(waits, ({ label }) => label)]
    .map(([label, all]) => ({ label, ms: msOf(all) }))
    .sort((a, b) => b.ms - a.ms);
  return { causes, longestWait };
}
