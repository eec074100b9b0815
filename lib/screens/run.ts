import { and, desc, eq, lte } from "drizzle-orm";
import { db } from "@/db/database";
import { directives, requests } from "@/db/schema/requests";
import { verdicts } from "@/db/schema/runs";
import type { Person } from "@/lib/access/caller";
import { readRecord } from "@/lib/history/record";
import { mutingOf } from "@/lib/notify/mute";
import type { Run } from "@/lib/protocol/runs";
import { selectRequests } from "@/lib/requests/read";
import { getLimits } from "@/lib/runs/limits/set";
import { getRun } from "@/lib/runs/read";
import { markerOf, readMarks } from "@/lib/runs/wrong-verdicts";
import { readContext } from "./context";
import { latestDirectives, unreachableAmong } from "./directives";
import { readFamily } from "./family";

const SHOWN = { rounds: 8, requests: 10, directives: 5, children: 20, effects: 20, decisions: 8 };

/** A page of verdicts that ends at a place in the log, and where the page before it ends. */
async function readRounds(runId: string, upTo: number | undefined) {
  const rows = await db()
    .select()
    .from(verdicts)
    .where(and(eq(verdicts.runId, runId), upTo === undefined ? undefined : lte(verdicts.position, upTo)))
    .orderBy(desc(verdicts.position))
    .limit(SHOWN.rounds + 1);
  const page = rows.slice(0, SHOWN.rounds).toReversed();
  const withMark = markerOf(page.length > 0 ? await readMarks(db(), runId) : []);
  return { verdicts: page.map(({ verdict }) => withMark(verdict)), earlier: rows[SHOWN.rounds]?.position ?? null };
}

/** What the Run screen shows around the run itself, but for its timeline. */
export async function readRunDetails(person: Person, run: Run, roundsUpTo?: number) {
  const pending = and(eq(requests.runId, run.id), eq(requests.status, "pending"));
  const [rounds, asked, sent, family, parent, record, limits, context, muting, unreachable] = await Promise.all([
    readRounds(run.id, roundsUpTo),
    selectRequests(person, { where: pending, limit: SHOWN.requests }),
    latestDirectives(eq(directives.runId, run.id), SHOWN.directives),
    readFamily(person, run.id, SHOWN.children),
    run.parentId ? getRun(person, run.parentId) : null,
    readRecord(person, run.id, SHOWN),
    getLimits(person, run.id),
    readContext(run),
    mutingOf(run.id),
    unreachableAmong([run.id]),
  ]);
  return {
    ...{ rounds, parent, family, record, limits, context, muting },
    live: !unreachable.has(run.id),
    pending: asked.map(({ request }) => request),
    directives: sent.map(({ directive }) => directive),
  };
}
