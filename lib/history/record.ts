import { and, desc, eq, inArray } from "drizzle-orm";
import { db } from "@/db/database";
import { auditEntries } from "@/db/schema/audit";
import { runLog } from "@/db/schema/runs";
import type { Person } from "@/lib/access/caller";
import { selectEntries } from "@/lib/audit/read";
import { textAt, valueAt } from "@/lib/protocol/audit-sentence";
import type { EventOf } from "@/lib/protocol/events";
import type { Effect, Settled } from "@/lib/protocol/present/run-parts";
import { readEntries } from "@/lib/runs/log/entries";
import { listDecisions } from "./decisions";
import { doubtAbout, lastVerifiedCommit } from "./verified-commit";

function linesIn(detail: unknown): string[] {
  const [screen, findings] = [valueAt(detail, "shown.screen"), valueAt(detail, "shown.run.findings")];
  if (Array.isArray(screen)) return screen.map(String);
  const lines = [textAt(detail, "shown.run.progress"), textAt(detail, "shown.run.verification")];
  return [...new Set([...lines, ...(Array.isArray(findings) ? findings.map(String) : [])])].filter(Boolean);
}

async function shownFor(ids: string[]): Promise<Map<string, string[]>> {
  if (ids.length === 0) return new Map();
  const where = and(inArray(auditEntries.subject, ids), eq(auditEntries.action, "request.decided"));
  const rows = await selectEntries(where, desc(auditEntries.seq), ids.length);
  return new Map(rows.map(({ entry }) => [entry.subject, linesIn(entry.detail)]));
}

/** The latest of what people decided in a run and of what it changed in the world, newest first. */
export async function readRecord(person: Person, runId: string, most: { decisions: number; effects: number }) {
  const where = eq(runLog.type, "effect");
  const [closed, entries] = await Promise.all([
    listDecisions(person, { runId, limit: most.decisions }),
    readEntries(db(), runId, { after: null, limit: most.effects + 1, newestFirst: true, where }),
  ]);
  const changes = entries
    .slice(0, most.effects)
    .map(({ id, at, body }) => ({ ...(body as EventOf<"effect">), id, at }));
  const [shown, verified] = await Promise.all([
    shownFor(closed.items.map(({ id }) => id)),
    [...closed.items, ...changes].some(({ commit }) => commit) ? lastVerifiedCommit(runId) : null,
  ]);
  const decisions = closed.items.map(
    (request): Settled => ({
      request,
      shown: shown.get(request.id) ?? [],
      doubt: request.decision?.outcome === "approved" ? doubtAbout(request.commit, verified) : null,
    }),
  );
  const effects = changes.map((change): Effect => ({ ...change, doubt: doubtAbout(change.commit, verified) }));
  return { decisions, effects, moreDecisions: closed.next !== null, moreEffects: entries.length > most.effects };
}
