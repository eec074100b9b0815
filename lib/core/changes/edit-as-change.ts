import { diffArrays } from "diff";
import { asObject, type JsonObject, objectsIn } from "@/lib/values/json";
import type { DiffLine, Hunk } from "./parse-patch";
import type { FileChange } from "./test-suspects";

const MAX_LINES = 300;
const MAX_EDITS = 20;

function linesIn(edit: JsonObject, name: RegExp): string[] | undefined {
  const value = Object.entries(edit).find(([key]) => name.test(key))?.[1];
  return typeof value === "string" ? value.split("\n") : undefined;
}

function hunkOf(edit: JsonObject): Hunk[] {
  const before = linesIn(edit, /^old_?(?:str|string|text)$/i) ?? [];
  const after = linesIn(edit, /^(?:new_?(?:str|string|text)|content|file_text)$/i);
  if (!after || before.length > MAX_LINES) return [];
  const lines = diffArrays(before, after.slice(0, 2 * MAX_LINES)).flatMap(({ added, removed, value }) =>
    value.map((text): DiffLine => ({ kind: added ? "added" : removed ? "removed" : "context", text })),
  );
  return [{ oldStart: 0, newStart: 0, heading: "", lines }];
}

/** The input of a tool that replaces text in a file, or writes one, as a diff without line numbers. */
export function editAsChange(path: string, input: unknown): FileChange {
  const fields = asObject(input);
  const hunks = [fields, ...objectsIn(fields.edits).slice(0, MAX_EDITS)].flatMap(hunkOf);
  const isWhole = "content" in fields || "file_text" in fields;
  return { path, status: isWhole ? "added" : "modified", hunks };
}
