import { quoteWords } from "@/lib/core/shell/plain-words";
import type { Action } from "@/lib/protocol/requests";
import { isObject, type JsonObject } from "@/lib/values/json";
import { linesRunBy } from "./command-tools";
import { pathsOfPatch } from "./patch";
import { MAX_PATH_CHARS } from "./paths";

/** What an action would do. `fields` is whatever else it carries that is not known to be harmless. */
export type ParsedAction = { tool: string; input: unknown; fields: JsonObject } & (
  | { kind: "command"; line: string }
  | { kind: "path"; access: "edit" | "read"; paths: string[] }
  | { kind: "tool" /** Null unless it runs commands. */; lines: string[] | null }
  | { kind: "unreadable" }
);

const MAX_PATHS = 200;
const setOf = (names: string) => new Set(names.split(" "));

const SHELL_TOOLS = setOf("bash shell sh exec_command shell_command local_shell run_shell_command");
const EDIT_TOOLS = setOf("edit multiedit write notebookedit replace write_file edit_file");
const READ_TOOLS = setOf("read read_file");
const PATCH_TOOLS = setOf("apply_patch patch");

const COMMAND_FIELDS = setOf("command cmd");
const PATH_FIELDS = setOf("file_path filePath filepath path notebook_path absolute_path");
const PATCH_FIELDS = setOf("command patch patchText input");
const REMARKS = setOf("description justification timeout timeout_ms yield_time_ms max_output_tokens");
const CONTENT = setOf(
  "content old_string new_string replace_all oldString newString replaceAll edits diff patch instruction allow_multiple " +
    "expected_replacements new_source cell_id cell_type edit_mode offset limit pages start_line end_line",
);
const OFF_BY_DEFAULT = setOf("run_in_background is_background dangerouslyDisableSandbox with_escalated_permissions");

/** Whether command or path rules apply to the tool. A rule for the whole tool would approve anything. */
export const isKnownTool = (tool: string) =>
  [SHELL_TOOLS, EDIT_TOOLS, READ_TOOLS, PATCH_TOOLS].some((tools) => tools.has(tool.toLowerCase()));

const isTexts = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === "string");

/** The values under `wanted`, and the fields that are neither wanted nor harmless. */
function split(input: unknown, wanted: Set<string>, harmless?: Set<string>) {
  if (!isObject(input)) return { values: [input], rest: {} };
  const given = Object.entries(input).filter(([, value]) => value !== null);
  const matters = ([key, value]: [string, unknown]) =>
    !wanted.has(key) && !REMARKS.has(key) && !harmless?.has(key) && !(value === false && OFF_BY_DEFAULT.has(key));
  return {
    values: given.filter(([key]) => wanted.has(key)).map(([, value]) => value),
    rest: Object.fromEntries(given.filter(matters)),
  };
}

function readCommand(input: unknown) {
  const { values, rest } = split(input, COMMAND_FIELDS);
  const [value] = values;
  const line = isTexts(value) ? quoteWords(value) : value;
  if (values.length !== 1 || typeof line !== "string") return null;
  return { kind: "command" as const, line, rest };
}

function filesAmong(paths: unknown, access: "edit" | "read", rest: JsonObject) {
  if (!isTexts(paths) || paths.length === 0 || paths.length > MAX_PATHS) return null;
  return paths.some((path) => path.length > MAX_PATH_CHARS) ? null : { kind: "path" as const, access, paths, rest };
}

/** A diff beside one path may still change several files, of which the path names only one. */
const spansFiles = (diff: unknown) =>
  typeof diff === "string" && (diff.includes("*** Begin Patch") || (diff.match(/^\+\+\+ /gm)?.length ?? 0) > 1);

function readFiles(input: unknown, access: "edit" | "read") {
  if (!isObject(input) || spansFiles(input.patch) || spansFiles(input.diff)) return null;
  const { values, rest } = split(input, PATH_FIELDS, CONTENT);
  const edits = [input.edits ?? []].flat().map((edit) => split(edit, PATH_FIELDS, CONTENT));
  if (edits.some((edit) => Object.keys(edit.rest).length > 0)) return null;
  return filesAmong([...values, ...edits.flatMap((edit) => edit.values)], access, rest);
}

function readPatch(input: unknown) {
  const { values, rest } = split(input, PATCH_FIELDS);
  const [patch] = values;
  return values.length === 1 && typeof patch === "string" ? filesAmong(pathsOfPatch(patch), "edit", rest) : null;
}

function readInput(name: string, input: unknown) {
  const tool = name.toLowerCase();
  if (SHELL_TOOLS.has(tool)) return readCommand(input);
  if (PATCH_TOOLS.has(tool)) return readPatch(input);
  if (EDIT_TOOLS.has(tool)) return readFiles(input, "edit");
  if (READ_TOOLS.has(tool)) return readFiles(input, "read");
  return input === undefined || input === null
    ? null
    : { kind: "tool" as const, lines: linesRunBy(name, input), rest: {} };
}

/** Null when no tool is named: a title is the agent's own account, and no rule goes by it. */
export function readAction(action: Action | null | undefined): ParsedAction | null {
  const { tool, input, ...beside } = action ?? {};
  if (!tool) return null;
  const read = readInput(tool, input);
  if (!read) return { kind: "unreadable", tool, input, fields: {} };
  const { rest, ...what } = read;
  const outer = Object.entries(beside).map(([key, value]) => [`action.${key}`, value] as const);
  return { ...what, tool, input, fields: { ...rest, ...Object.fromEntries(outer) } };
}
