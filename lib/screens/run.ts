import { and, desc, eq, lte } from "drizzle-orm";
import { db } from "@/db/database";
import { directives, requests } from "@/db/schema/requests";
import { runLog, runs, verdicts } from "@/db/schema/runs";
import type { Person } from "@/lib/access/caller";
import type { EventOf } from "@/lib/protocol/events";
import type { Run } from "@/lib/protocol/runs";
import { selectRequests } from "@/lib/requests/read";
import { readEntries } from "@/lib/runs/log/entries";
import { getRun, selectRuns } from "@/lib/runs/read";
import { latestDirectives } from "./directives";

const SHOWN = { rounds: 8, requests: 10, directives: 5, children: 20, effects: 20 };

/** A page of verdicts that ends at a place in the log, and where the page before it ends. */
async function readRounds(runId: string, upTo: number | undefined) {
  const rows = await db()
    .select()
    .from(verdicts)
    .where(and(eq(verdicts.runId, runId), upTo === undefined ? undefined : lte(verdicts.position, upTo)))
    .orderBy(desc(verdicts.position))
    .limit(SHOWN.rounds + 1);
  const page = rows.slice(0, SHOWN.rounds).toReversed();
  return { verdicts: page.map(({ verdict }) => verdict), earlier: rows[SHOWN.rounds]?.position ?? null };
}

/** What the Run screen shows around the run itself, but for its timeline. */
export async function readRunDetails(person: Person, run: Run, roundsUpTo?: number) {
  const pending = and(eq(requests.runId, run.id), eq(requests.status, "pending"));
  const isEffect = eq(runLog.type, "effect");
  const [rounds, asked, sent, children, parent, effects] = await Promise.all([
    readRounds(run.id, roundsUpTo),
    selectRequests(person, { where: pending, limit: SHOWN.requests }),
    latestDirectives(eq(directives.runId, run.id), SHOWN.directives),
    selectRuns(person, { where: eq(runs.parentId, run.id), limit: SHOWN.children, openFindingsOnly: true }),
    run.parentId ? getRun(person, run.parentId) : null,
    readEntries(db(), run.id, { after: null, limit: SHOWN.effects, newestFirst: true, where: isEffect }),
  ]);
  return {
    rounds,
    parent,
    pending: asked.map(({ request }) => request),
    directives: sent.map(({ directive }) => directive),
    children: children.map((child) => child.run),
    effects: effects.map(({ id, at, body }) => ({ ...(body as EventOf<"effect">), id, at })),
  };
}
