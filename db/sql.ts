import { type SQL, type SQLWrapper, sql, type Table } from "drizzle-orm";
import type { Db } from "./database";
import { recordLines } from "./record-lines";

/** Keys of transaction-level advisory locks. */
export const LOCKS = {
  migration: 48_480_001,
  install: 48_480_002,
  audit: 48_480_003,
  attachments: 48_480_004,
} as const;

/** postgres.js gives an array and PGlite `{ rows }`. Cast counts to `int` or `float8`: they differ on `bigint`. */
export async function rowsOf<Row>(db: Db, query: SQLWrapper): Promise<Row[]> {
  const result = (await db.execute(query)) as Row[] | { rows: Row[] };
  return Array.isArray(result) ? result : result.rows;
}

/** Many rows as one parameter, to select from: far quicker than a placeholder for each value. */
export function records(rows: object[], alias: string, columns: string): SQL {
  const { read, write } = recordLines(columns);
  return read(write(rows), alias);
}

/** `column = any(ids)`, with the same statement for any number of ids. */
export function amongIds(column: SQLWrapper, ids: string[], type: "uuid" | "text" = "uuid"): SQL {
  const list = sql.raw(`${type}[]`);
  // As a subquery, or a scan would parse the whole list again for each row.
  return sql`${column} = any((select ${`{${ids.join(",")}}`}::text::${list})::${list})`;
}

/** Whether the table has a row that matches. */
export const anyRow = (table: Table, where: SQL = sql`true`) => sql`exists (select from ${table} where ${where})`;

/** Whether a text is a UUID. Comparing a `uuid` column with any other text would make Postgres throw. */
export const isId = (text: string) => /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/.test(text);
