import fs from "node:fs";
import { type ExportedEntry, exportedEntry, exportedHead, type Head } from "@/lib/protocol/audit-export";
import { decodeStream } from "@/lib/text/decode";
import { isObject } from "@/lib/values/json";

export type Line =
  | { kind: "entry"; entry: ExportedEntry }
  | { kind: "head"; head: Head }
  | { kind: "bad_entry" | "bad_head" | "not_json" };

const quotesIn = (json: string) => json.replace(/\\./g, "").split('"').length;

function readLine(text: string): Line {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return { kind: "not_json" };
  }
  // Parsing keeps the last of a repeated key, where a person would read the first.
  const hidesNothing = quotesIn(text) === quotesIn(JSON.stringify(value));
  if (isObject(value) && "head" in value) {
    const { data } = exportedHead.safeParse(value);
    return data && hidesNothing ? { kind: "head", head: data.head } : { kind: "bad_head" };
  }
  const { data } = exportedEntry.safeParse(value);
  return data && hidesNothing ? { kind: "entry", entry: data } : { kind: "bad_entry" };
}

/** The lines of an export, one at a time. A BOM, the kind of line end and blank lines change nothing. */
export async function* readLines(file: string): AsyncGenerator<Line> {
  let unfinished = "";
  for await (const chunk of decodeStream(fs.createReadStream(file))) {
    const texts = chunk.split(/[\r\n]/);
    texts[0] = unfinished + texts[0];
    unfinished = texts.pop() ?? "";
    for (const text of texts) if (text.trim()) yield readLine(text.trim());
  }
  if (unfinished.trim()) yield readLine(unfinished.trim());
}
