import type { Query, SQL } from "drizzle-orm";
import { sql } from "drizzle-orm";
import { PgDialect, QueryBuilder, type SelectedFieldsFlat } from "drizzle-orm/pg-core";
import type { SelectResultFields } from "drizzle-orm/query-builders/select.types";
import type { Db } from "./database";
import { recordLines } from "./record-lines";

// Drizzle takes longer to put a statement together than Postgres takes to run it. Its own `prepare` is tied to one
// transaction, so the statements that every event costs are built once here, with `sql.placeholder` for their values.

const dialect = new PgDialect({ casing: "snake_case" });

type Values = Record<string, unknown>;

/** Like `rowsOf`, for a statement that is built once. */
export function statement<Row = never>(text: SQL): (db: Db, values: Values) => Promise<Row[]> {
  const query = dialect.sqlToQuery(text);
  return async (db, values) => {
    const result = (await db._.session.prepareQuery(query, undefined, undefined, false).execute(values)) as
      | Row[]
      | { rows: Row[] };
    return Array.isArray(result) ? result : result.rows;
  };
}

/** The same for a select, whose columns are decoded as Drizzle's are. `rest` adds all from `from` on. */
export function selectStatement<Fields extends SelectedFieldsFlat>(
  fields: Fields,
  rest: (select: ReturnType<QueryBuilder["select"]>) => { toSQL(): Query },
): (db: Db, values: Values) => Promise<SelectResultFields<Fields>[]> {
  const query = rest(new QueryBuilder(dialect).select(fields) as never).toSQL();
  const columns = Object.entries(fields).map(([name, field]) => ({ path: [name], field }));
  return (db, values) =>
    db._.session.prepareQuery(query, columns, undefined, true).execute(values) as Promise<SelectResultFields<Fields>[]>;
}

/** Like `records`, for a statement that is built once: `build` is given the relation, and the result takes its rows. */
export function recordsStatement<Row = never>(columns: string, build: (rows: SQL) => SQL) {
  const { read, write } = recordLines(columns);
  const run = statement<Row>(build(read(sql.placeholder("rows"), "given")));
  return async (db: Db, rows: object[]): Promise<Row[]> => (rows.length > 0 ? run(db, { rows: write(rows) }) : []);
}
