import { MAX_QUOTE_LENGTH } from "@/lib/protocol/review-limits";
import type { ReviewComment } from "@/lib/protocol/reviews";
import { head } from "@/lib/text/format";
import { withoutCr } from "@/lib/text/line-ends";
import type { DiffRow } from "./diff-rows";

export type Place = Pick<ReviewComment, "line" | "side" | "quote">;

const quoteOf = ({ text }: DiffRow) => head(withoutCr(text), MAX_QUOTE_LENGTH);

export const placeOf = (row: DiffRow): Place =>
  row.kind === "removed"
    ? { line: row.oldLine, side: "old", quote: quoteOf(row) }
    : { line: row.newLine, side: "new", quote: quoteOf(row) };

/**
 * The row that a comment is about, though lines may have moved since. Null rather than a guess between lines that read
 * alike. A comment with no quote has only its number, which holds in the snapshot that it was made on.
 */
export function findRow(rows: DiffRow[], { line, side = "new", quote }: Place, isSameTree: boolean): DiffRow | null {
  if (line === undefined) return null;
  const isAt = (row: DiffRow) =>
    side === "old" ? row.kind === "removed" && row.oldLine === line : row.newLine === line;
  if (quote === undefined) return (isSameTree && rows.find(isAt)) || null;
  const alike = rows.filter((row) => row.text.startsWith(quote) && quoteOf(row) === quote);
  // Since a review, a line that was commented on and then replaced is a removed one, under its number of then.
  const exact = alike.find(isAt) ?? alike.find((row) => row.kind === "removed" && row.oldLine === line);
  return exact ?? (alike.length === 1 && /[\p{L}\p{N}]/u.test(quote) ? (alike[0] ?? null) : null);
}
