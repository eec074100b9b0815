import { and, type SQL, sql } from "drizzle-orm";
import { runs, runWords } from "@/db/schema/runs";
import { wordsToFind } from "@/lib/diagnosis/words";

const MAX_WORDS = 12;
const COMMIT = /^[0-9a-f]{7,}$/;

/** Runs that have every word of the query, anywhere in their logs. Seven or more hex digits also start a commit. */
export function matchesWords(query: string): SQL | undefined {
  const words = wordsToFind(query).slice(0, MAX_WORDS);
  if (words.length === 0) return query.trim() ? sql`false` : undefined;
  return and(
    ...words.map((word) => {
      // A word has no quote or backslash in it, so quoting is all that it needs.
      const wanted = `'${word}'${COMMIT.test(word) ? ":*" : ""}`;
      return sql`${runs.id} in (select run_id from ${runWords} where words @@ ${wanted}::text::tsquery)`;
    }),
  );
}
