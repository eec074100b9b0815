import fs from "node:fs";
import { gunzipSync } from "node:zlib";

/** A backup's rows by table, each as its text, sorted. */
export function contentsOf(file: string): Record<string, string[]> {
  const tables: Record<string, string[]> = {};
  let rows: string[] = [];
  for (const line of gunzipSync(fs.readFileSync(file)).toString().trim().split("\n")) {
    if (line.startsWith("{")) rows.push(line);
    else if (line.startsWith('["table"')) rows = tables[JSON.parse(line)[1]] = [];
  }
  for (const all of Object.values(tables)) all.sort();
  return tables;
}
