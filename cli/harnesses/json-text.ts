// The package's main file loads its parts in a way that cannot be bundled.
import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from "jsonc-parser/lib/esm/main.js";
import { type Fields, isFields } from "@/lib/harnesses/hooks/fields";

/** What is wrong with a settings file's content, as the end of a sentence. */
export class Unusable extends Error {}

export function parseSettings(text: string, comments: boolean): Fields {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { disallowComments: !comments, allowEmptyContent: true });
  const [first] = errors;
  if (first) {
    const what = printParseErrorCode(first.error)
      .replace(/(?<=[a-z])[A-Z]/g, " $&")
      .toLowerCase();
    throw new Unusable(`it is not valid JSON (${what}, line ${text.slice(0, first.offset).split("\n").length})`);
  }
  if (value !== undefined && !isFields(value)) throw new Unusable("it is not a JSON object");
  return value ?? {};
}

/** Sets one value, or removes it if undefined, and keeps the rest of the text as it is, comments included. */
export function edit(text: string, path: (string | number)[], value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = {
    insertSpaces: !indent.startsWith("\t"),
    tabSize: indent.length,
    eol: text.includes("\r\n") ? "\r\n" : "\n",
  };
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}
