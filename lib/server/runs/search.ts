import { and, type SQL, sql } from "drizzle-orm";
import { runs, runWords } from "@/db/schema/runs";
import { normalizeForSearch, OPTIONAL_MARKS, PLAIN_LETTERS, wordsToFind } from "@/lib/core/fold/search-words";

const MAX_WORDS = 24;
const SHORTEST_COMMIT = 7;
const COMMIT = /^[0-9a-f]{7,}$/;
const WHOLE_COMMIT = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/;

const wordsOf = (query: string) => wordsToFind(query).slice(0, MAX_WORDS);

/** A word has no quote or backslash in it, so quoting is all that it needs. */
function tsqueryOf(word: string): string {
  if (word.includes("://")) return `'${word}' | '${word}/':*`;
  if (!WHOLE_COMMIT.test(word)) return `'${word}'${COMMIT.test(word) ? ":*" : ""}`;
  // The run may know the commit only by a short form.
  const forms = Array.from({ length: word.length - SHORTEST_COMMIT + 1 }, (_, cut) => word.slice(0, word.length - cut));
  return forms.map((form) => `'${form}'`).join(" | ");
}

/** Runs that have every word of the query, anywhere in their logs. Seven or more hex digits also start a commit. */
export function matchesWords(query: string): SQL | undefined {
  const words = wordsOf(query);
  if (words.length === 0) return query.trim() ? sql`false` : undefined;
  return and(
    ...words.map(
      (word) => sql`${runs.id} in (select run_id from ${runWords} where words @@ ${tsqueryOf(word)}::text::tsquery)`,
    ),
  );
}

/** Spells out both cases, since a database in the C locale knows no capitals but A to Z. */
function patternOf(part: string): string {
  const either = (char: string) => `(?:${[...new Set([char, char.toLowerCase(), char.toUpperCase()])].join("|")})`;
  return [...part].map((char) => (/[ -/:-@[-`{-~]/.test(char) ? `\\${char}` : either(char))).join("");
}

/** What `normalizeForSearch` does, but for the case. Text of one byte to a character needs none of it. */
function normalized(text: SQL): SQL {
  const bare = Object.entries(PLAIN_LETTERS).reduce(
    (inner, [letter, plain]) => sql`replace(replace(${inner}, ${letter}, ${plain}), ${letter.toUpperCase()}, ${plain})`,
    sql`regexp_replace(normalize(given.text, nfkd), ${OPTIONAL_MARKS}, '', 'g')`,
  );
  // "offset 0" has the text worked out once, and not at each use.
  return sql`(select case when octet_length(given.text) = length(given.text) then given.text else normalize(${bare}, nfc) end
    from (select ${text} as text offset 0) as given)`;
}

export const contains = (text: SQL, part: string): SQL =>
  sql`${normalized(text)} ~ ${patternOf(normalizeForSearch(part))}`;

/** Whether one text has every word of the query. It uses no index, so narrow the rows with `matchesWords` too. */
export function containsWords(text: SQL, query: string): SQL {
  const patterns = wordsOf(query).map((word) =>
    word.includes("://")
      ? `${patternOf(word)}(?![0-9])`
      : patternOf(WHOLE_COMMIT.test(word) ? word.slice(0, SHORTEST_COMMIT) : word),
  );
  const all = sql`array[${sql.join(
    patterns.map((pattern) => sql`${pattern}`),
    sql`, `,
  )}]::text[]`;
  // The planner takes a bare pattern to be rare, and then tests every row instead of stopping at a full page.
  return sql`coalesce(${normalized(text)} ~ all(${all}), false)`;
}
