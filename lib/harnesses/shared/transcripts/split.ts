/** The text of one JSON value and the line that it starts on. `text` is null for one that is too large to hold. */
export type Piece = { line: number; text: string | null };

/** Cuts text into values as it arrives, so that only one is in memory at a time. */
export interface Splitter {
  push(text: string): Piece[];
  end(): Piece[];
}

export const LARGEST_VALUE = 256 * 1024 * 1024;

const grown = (held: string | null, more: string) =>
  held === null || held.length + more.length > LARGEST_VALUE ? null : held + more;

function splitLines(): Splitter {
  let line = 1;
  let held: string | null = "";
  function push(text: string): Piece[] {
    const pieces: Piece[] = [];
    for (const [index, part] of text.split("\n").entries()) {
      if (index > 0) {
        // trim() also drops the byte order marks that joining files leaves.
        if (held?.trim() !== "") pieces.push({ line, text: held?.trim() ?? null });
        line += 1;
        held = "";
      }
      held = grown(held, part);
    }
    return pieces;
  }
  return { push, end: () => push("\n") };
}

/** Gives each outermost object: a document, several in a row, or the items of an array. */
function splitObjects(): Splitter {
  let [line, firstLine, depth] = [1, 1, 0];
  let [quoted, escaped] = [false, false];
  let held: string | null = "";
  function push(text: string): Piece[] {
    const pieces: Piece[] = [];
    let from = 0;
    for (let index = 0; index < text.length; index++) {
      const char = text[index];
      if (char === "\n") line += 1;
      if (escaped) escaped = false;
      else if (quoted) [escaped, quoted] = [char === "\\", char !== '"'];
      else if (char === '"') quoted = true;
      else if (char === "{" && depth++ === 0) [from, firstLine] = [index, line];
      else if (char === "}" && depth > 0 && --depth === 0) {
        pieces.push({ line: firstLine, text: grown(held, text.slice(from, index + 1)) });
        held = "";
      }
    }
    if (depth > 0) held = grown(held, text.slice(from));
    return pieces;
  }
  return { push, end: () => (depth > 0 ? [{ line: firstLine, text: held }] : []) };
}

/** The objects of a line that holds several, as when a writer died before its newline. */
export function objectsOnLine(text: string): Piece[] {
  const splitter = splitObjects();
  return [...splitter.push(text), ...splitter.end()];
}

/** Chooses by a file's opening. Null: it is not JSON. */
export function splitterFor(opening: string): Splitter | null {
  const lines = opening.split("\n").filter((line) => line.trim() !== "");
  const first = lines[0]?.trim() ?? "";
  if (first === "{" || /^\[\s*(?:[{\]]|$)/.test(first)) return splitObjects();
  // The first line may be the torn one, or longer than the opening.
  const hasWholeLine = lines.slice(0, 5).some((line) => line.startsWith("{") && line.trimEnd().endsWith("}"));
  if (hasWholeLine || (first.startsWith("{") && (lines.length === 1 || first.endsWith("}")))) return splitLines();
  // A CLI's stream that was saved with its standard error opens with its warnings.
  if (!first.startsWith("{"))
    return lines.slice(0, 30).some((line) => line.startsWith('{"type":"')) ? splitLines() : null;
  return lines[1]?.startsWith("{") ? splitLines() : splitObjects();
}

/** JSON.parse, which also takes the bare NaN and Infinity that Python writes, as null. */
export function parseValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    let quoted = false;
    const repaired = text.replace(/\\.|"|NaN|-?Infinity/g, (token) => {
      if (token === '"') quoted = !quoted;
      return quoted || token === '"' ? token : "null";
    });
    return JSON.parse(repaired);
  }
}
