import { and, desc, eq, inArray } from "drizzle-orm";
import { auditEntries } from "@/db/schema/audit";
import { runLog } from "@/db/schema/runs";
import { textAt, valueAt } from "@/lib/present/audit-sentence";
import type { DecisionRecord, Effect } from "@/lib/present/run-parts";
import type { EventOf } from "@/lib/protocol/events";
import { selectEntries } from "@/lib/server/audit/entries";
import type { Person } from "@/lib/server/context/caller";
import { asServer, type Context } from "@/lib/server/context/context";
import { readEntries } from "@/lib/server/runs/entries";
import { listDecisions } from "./decisions";
import { commitWarningFor, lastVerifiedCommit } from "./verified-commit";

function linesIn(detail: unknown): string[] {
  const [screen, findings] = [valueAt(detail, "shown.screen"), valueAt(detail, "shown.run.findings")];
  if (Array.isArray(screen)) return screen.map(String);
  const lines = [textAt(detail, "shown.run.progress"), textAt(detail, "shown.run.verification")];
  return [...new Set([...lines, ...(Array.isArray(findings) ? findings.map(String) : [])])].filter(Boolean);
}

/** `ids` are of requests that the caller sees. */
async function shownFor(ctx: Context, ids: string[]): Promise<Map<string, string[]>> {
  if (ids.length === 0) return new Map();
  const where = and(inArray(auditEntries.subject, ids), eq(auditEntries.action, "request.decided"));
  const rows = await selectEntries(asServer(ctx), where, desc(auditEntries.seq), ids.length);
  return new Map(rows.map(({ entry }) => [entry.subject, linesIn(entry.detail)]));
}

const verifiedCommitFor = (ctx: Context, runId: string, named: { commit?: string }[]) =>
  named.some(({ commit }) => commit) ? lastVerifiedCommit(ctx, runId) : undefined;

/** The latest of what people decided in a run, newest first. */
export async function readDecisions(ctx: Context<Person>, runId: string, limit: number) {
  const { items, next } = await listDecisions(ctx, { runId, limit });
  const ids = items.map(({ id }) => id);
  const [shown, verified] = await Promise.all([shownFor(ctx, ids), verifiedCommitFor(ctx, runId, items)]);
  const decisions = items.map(
    (request): DecisionRecord => ({
      request,
      shown: shown.get(request.id) ?? [],
      commitWarning: request.decision?.outcome === "approved" ? commitWarningFor(request.commit, verified) : null,
    }),
  );
  return { decisions, more: next !== null };
}

/** The latest of a run's effects, such as commits and pull requests, newest first. */
export async function readEffects(ctx: Context, runId: string, limit: number) {
  const where = eq(runLog.type, "effect");
  const entries = await readEntries(ctx, runId, { after: null, limit: limit + 1, newestFirst: true, where });
  const latest = entries.slice(0, limit).map(({ id, at, body }) => ({ ...(body as EventOf<"effect">), id, at }));
  const verified = await verifiedCommitFor(ctx, runId, latest);
  const effects = latest.map(
    (effect): Effect => ({ ...effect, commitWarning: commitWarningFor(effect.commit, verified) }),
  );
  return { effects, more: entries.length > limit };
}
