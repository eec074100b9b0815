import {
  LARGEST_VALUE,
  objectsOnLine,
  type Piece,
  parseValue,
  type Splitter,
  splitterFor,
} from "@/lib/harnesses/shared/transcripts/split";
import { encodingHint } from "@/lib/text/decode";
import { isObject, type JsonObject } from "@/lib/values/json";
import { NotImportable, readText } from "./read-text";

/** A record, or the place and cause of something that should have been one. */
export type Entry = { record: JsonObject } | { file: string; line: number; fault: string };

const OPENING_CHARS = 32 * 1024;

function* parse(file: string, pieces: Piece[], last: boolean): Generator<Entry> {
  for (const { line, text } of pieces) {
    if (text === null) {
      yield { file, line, fault: `starts a value of over ${LARGEST_VALUE / 1024 / 1024} MB` };
      continue;
    }
    let value: unknown;
    try {
      value = parseValue(text);
    } catch {
      const parts = text.startsWith("{") ? objectsOnLine(text) : [];
      if (parts.length > 1) {
        yield* parse(
          file,
          parts.map((part) => ({ ...part, line })),
          last,
        );
        continue;
      }
      // The parser's own message quotes the file, which may hold secrets.
      const hint = encodingHint(text);
      const fault = last && !hint ? "starts a value that is cut off" : "starts a value that is not valid JSON";
      yield { file, line, fault: hint ? `${fault} (${hint})` : fault };
      continue;
    }
    for (const record of Array.isArray(value) ? value : [value]) {
      yield isObject(record) ? { record } : { file, line, fault: "is not a JSON object" };
    }
  }
}

function choose(opening: string): Splitter {
  const splitter = splitterFor(opening);
  if (splitter) return splitter;
  throw new NotImportable(opening.trim() === "" ? "it is empty" : "it is neither JSON nor JSON Lines");
}

/** The records of these files, one after another. */
export async function* readRecords(files: string[], onBytes?: (bytes: number) => void): AsyncGenerator<Entry> {
  for (const file of files) {
    let splitter: Splitter | undefined;
    let unread = "";
    for await (const text of readText(file, onBytes)) {
      unread += text;
      if (!splitter && unread.length < OPENING_CHARS) continue;
      splitter ??= choose(unread);
      yield* parse(file, splitter.push(unread), false);
      unread = "";
    }
    // Among a conversation's many files, the one that was being written must not cost the others.
    if (!splitter && files.length > 1 && !splitterFor(unread)) {
      yield { file, line: 1, fault: "is not JSON" };
      continue;
    }
    splitter ??= choose(unread);
    yield* parse(file, splitter.push(unread), false);
    yield* parse(file, splitter.end(), true);
  }
}
