import { plainText } from "@/lib/present/agent-text";

export type Cell = string | number | boolean | null | undefined;
export type Columns<T> = Record<string, (item: T) => Cell>;

// Not only at the start: a spreadsheet that splits at semicolons or tabs begins new cells inside a quoted text.
const CELL_START = /(^|[;\t\n])([^\p{L}\p{N};\t\n=+\-@＝＋－＠]*)(?=[=+\-@＝＋－＠])/gu;

export function csvCell(value: Cell): string {
  if (typeof value !== "string") return String(value ?? "");
  return `"${plainText(value).replace(CELL_START, "$1'$2").replaceAll('"', '""')}"`;
}

const lineOf = (cells: Cell[]) => `${cells.map(csvCell).join(",")}\r\n`;

/** RFC 4180, with the byte order mark that Excel needs to read UTF-8. */
export async function* csvOf<T>(columns: Columns<T>, pages: AsyncIterable<T[]>): AsyncGenerator<string> {
  let heading = `\uFEFF${Object.keys(columns).join(",")}\r\n`;
  for await (const items of pages) {
    yield heading + items.map((item) => lineOf(Object.values(columns).map((read) => read(item)))).join("");
    heading = "";
  }
}
