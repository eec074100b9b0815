import { desc, sql } from "drizzle-orm";
import { db } from "@/db/database";
import { verdicts } from "@/db/schema/runs";
import { lineOf } from "@/lib/runs/family";
import { readMarks } from "@/lib/runs/wrong-verdicts";

const VERDICTS_READ = 500;
const SHORTEST = 7;

/** One commit may be given whole in one place and short in another. */
function sameCommit(one: string, other: string): boolean {
  const [a, b] = [one.toLowerCase(), other.toLowerCase()];
  return a === b || (Math.min(a.length, b.length) >= SHORTEST && (a.startsWith(b) || b.startsWith(a)));
}

/** The latest commit whose verdict left the run, or the loop above it, verified, and was not overturned afterwards. */
export async function lastVerifiedCommit(runId: string): Promise<string | null> {
  const field = <T>(name: string) => sql<T>`${verdicts.verdict} ->> ${sql.raw(`'${name}'`)}`;
  const judged = await db()
    .select({
      runId: verdicts.runId,
      at: verdicts.at,
      id: field<string>("id"),
      commit: field<string>("commit"),
      verified: field<string | null>("verified"),
    })
    .from(verdicts)
    .where(sql`${verdicts.runId} in ${lineOf(runId)} and ${field("commit")} is not null`)
    .orderBy(desc(verdicts.at), desc(verdicts.position))
    .limit(VERDICTS_READ);
  const marks = await Promise.all([...new Set(judged.map((one) => one.runId))].map((id) => readMarks(db(), id)));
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
export function doubtAbout(commit: string | undefined, verified: string | null): string | null {
  if (!commit || (verified && sameCommit(commit, verified))) return null;
  const short = (whole: string) => whole.replace(/^([0-9a-f]{7})[0-9a-f]+$/i, "$1").slice(0, 40);
  return verified
    ? `${short(commit)} is not the last verified commit, which is ${short(verified)}`
    : `${short(commit)} was not verified, nor was any other commit`;
}
