import { and, desc, sql } from "drizzle-orm";
import { verdicts } from "@/db/schema/runs";
import type { Context } from "@/lib/server/context/context";
import { runInScope } from "@/lib/server/context/scope";
import { selfAndAncestorsOf } from "@/lib/server/runs/family";
import { readMarks } from "@/lib/server/runs/wrong-verdicts";

const VERDICTS_READ = 500;
const SHORTEST = 7;

/** One commit may be given whole in one place and short in another. */
function sameCommit(one: string, other: string): boolean {
  const [a, b] = [one.toLowerCase(), other.toLowerCase()];
  return a === b || (Math.min(a.length, b.length) >= SHORTEST && (a.startsWith(b) || b.startsWith(a)));
}

/**
 * The latest commit whose verdict left the run, or the loop above it, verified, and was not overturned afterwards.
 * Undefined if no commit was ever judged. A verdict on a snapshot is about files, which are committed only afterwards.
 */
export async function lastVerifiedCommit(ctx: Context, runId: string): Promise<string | null | undefined> {
  const field = <T>(name: string) => sql<T>`${verdicts.verdict} ->> ${sql.raw(`'${name}'`)}`;
  const judged = await ctx.db
    .select({
      runId: verdicts.runId,
      at: verdicts.at,
      id: field<string>("id"),
      commit: field<string>("commit"),
      verified: field<string | null>("verified"),
      tree: field<string | null>("tree"),
    })
    .from(verdicts)
    .where(
      and(
        runInScope(ctx, verdicts.runId),
        sql`${verdicts.runId} in ${selfAndAncestorsOf(runId)} and ${field("commit")} is not null`,
      ),
    )
    .orderBy(desc(verdicts.at), desc(verdicts.position))
    .limit(VERDICTS_READ);
  if (judged.every(({ tree }) => tree !== null)) return undefined;
  const marks = await Promise.all([...new Set(judged.map((one) => one.runId))].map((id) => readMarks(ctx, id)));
  const wrongPasses = marks.flat().filter(({ verdict }) => verdict.ok);
  const found = judged.find(({ id, at, commit, verified }, index) => {
    if (verified !== "true" || judged.slice(0, index).some((later) => sameCommit(later.commit, commit))) return false;
    return !wrongPasses.some(
      (mark) => mark.verdict.id === id || (mark.at >= at.getTime() && sameCommit(mark.verdict.commit ?? "", commit)),
    );
  });
  return found?.commit ?? null;
}

/** Why something done at this commit deserves a second look, or null if it does not. */
export function commitWarningFor(commit: string | undefined, verified: string | null | undefined): string | null {
  if (!commit || verified === undefined || (verified && sameCommit(commit, verified))) return null;
  const short = (whole: string) => whole.replace(/^([0-9a-f]{7})[0-9a-f]+$/i, "$1").slice(0, 40);
  return verified
    ? `${short(commit)} is not the last verified commit, which is ${short(verified)}`
    : `${short(commit)} was not verified, nor was any other commit`;
}
