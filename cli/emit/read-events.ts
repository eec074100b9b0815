import { messageOf } from "@/lib/sdk/errors";
import { decodeStream, encodingHint } from "@/lib/text/decode";

/** `where` names the place in the input: "Line 3", "Item 2". */
export type Entry = { where: string } & ({ value: unknown } | { error: string });

/** Whole lines, as many at a time as have arrived. */
async function* readLines(input: AsyncIterable<Buffer>): AsyncGenerator<string[]> {
  let rest = "";
  for await (const text of decodeStream(input)) {
    const lines = text.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    if (lines.length > 0) yield lines;
  }
  yield [rest];
}

function parse(text: string, line: number | null): Entry[] {
  // trim() also drops the byte order marks that joining files leaves.
  if (text.trim() === "") return [];
  const where = line === null ? "The input" : `Line ${line}`;
  try {
    const value: unknown = JSON.parse(text.trim());
    if (!Array.isArray(value)) return [{ where, value }];
    return value.map((item, index) => ({ where: `${where}, item ${index + 1}`, value: item }));
  } catch (error) {
    // The parser quotes the text around the fault, line breaks included.
    return [{ where, error: `it is not valid JSON (${encodingHint(text) ?? messageOf(error).replace(/\s+/g, " ")})` }];
  }
}

const isWhole = (entries: Entry[]) => entries.every((entry) => "value" in entry);

/** Input whose first line is not JSON by itself: indented JSON, or JSON Lines that begin with a bad line. */
function parseDocument(lines: string[]): Entry[] {
  const whole = parse(lines.join("\n"), null);
  if (isWhole(whole)) return whole;
  // Several indented values in a row, as jq prints them, or lines that end in a carriage return alone.
  const parts = lines.join("\n").split(/(?<=\n[}\]])|\r(?!\n)/);
  const several = parts.flatMap((part, index) =>
    parse(part, null).map((one) => ({ ...one, where: `Value ${index + 1}` })),
  );
  if (isWhole(several)) return several;
  const hasEventLine = lines.some((line) => line.startsWith("{") && isWhole(parse(line, null)));
  return hasEventLine ? lines.flatMap((line, index) => parse(line, index + 1)) : whole;
}

/** One object, an array or JSON Lines. Lines are passed on as they arrive, so the input may be an endless pipe. */
export async function* readEvents(input: AsyncIterable<Buffer>): AsyncGenerator<Entry[]> {
  let form: "lines" | "document" | undefined;
  const document: string[] = [];
  let read = 0;
  for await (const lines of readLines(input)) {
    const first = form ? undefined : lines.find((line) => line.trim() !== "");
    if (first !== undefined) form = isWhole(parse(first, null)) ? "lines" : "document";
    if (form === "lines") yield lines.flatMap((line, index) => parse(line, read + index + 1));
    else for (const line of lines) document.push(line);
    read += lines.length;
  }
  if (form === "document") yield parseDocument(document);
}
