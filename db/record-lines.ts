// Many rows as one parameter: a line for each, with tabs between its cells. `json_to_recordset` would build a hash table
// for each row, and parse each `json` column three times.

import { type Placeholder, type SQL, sql } from "drizzle-orm";
import { toJson } from "./schema/base";

/** Printable ASCII that does not begin with a quote. */
const PLAIN_TEXT = /^[ !#-~][ -~]*$/;

/** Holds no tab or newline. Null is the empty cell, and a text that is not plain is written as JSON. */
function writeCell(value: unknown, isJson: boolean): string {
  if (value === null || value === undefined) return "";
  if (typeof value === "number") return Number.isFinite(value) ? String(value) : "";
  if (isJson) return toJson(value);
  if (value instanceof Date) return value.toJSON() ?? "";
  return typeof value === "string" && PLAIN_TEXT.test(value) ? value : toJson(value);
}

const readCell = (cell: string, type: string) =>
  type === "text"
    ? `case when starts_with(${cell}, '"') then ${cell}::json #>> '{}' else ${cell} end`
    : `${cell}::${type}`;

/** `columns` is as in `"runId" uuid, at float8`. `write` makes the parameter, and `read` the relation to select from. */
export function recordLines(columns: string) {
  const fields = columns.split(",").map((column, index) => {
    const [name = "", type = ""] = column.trim().split(" ");
    const selected = `${readCell(`cells[${index + 1}]`, type)} as ${name}`;
    return { key: name.replaceAll('"', ""), isJson: type === "json", selected };
  });
  return {
    write(rows: object[]): string {
      let lines = "";
      for (const row of rows) {
        if (lines) lines += "\n";
        for (const { key, isJson } of fields) lines += `${writeCell(Reflect.get(row, key), isJson)}\t`;
      }
      return lines;
    },
    read(lines: string | Placeholder, alias: string): SQL {
      // `offset 0` keeps a line from being split again for each column.
      return sql`(select ${sql.raw(fields.map(({ selected }) => selected).join(", "))} from (
        select string_to_array(unnest(string_to_array(${lines}::text, chr(10))), chr(9), '') as cells offset 0) as lines
      ) as ${sql.raw(alias)}`;
    },
  };
}
