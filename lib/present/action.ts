import { isObject } from "@/lib/values/json";
import type { Action } from "../protocol/requests";
import { compareTexts, isPatch, type LineGroup, readPatch } from "./diff";
import { type Field, fieldsOf } from "./fields";

export type Part =
  | { kind: "command"; text: string }
  | { kind: "diff"; path: string | null; lineGroups: LineGroup[] }
  | { kind: "write"; path: string; text: string }
  | { kind: "plan"; text: string };

/** Between them, `parts` and `fields` hold everything in the action: what a person approves is never left out. */
export interface ShownAction {
  tool: string | null;
  parts: Part[];
  fields: Field[];
}

type Input = Record<string, unknown>;
/** The parts read from an input, and the keys that they came from. Null if the input has another shape. */
type Reading = { parts: Part[]; used: string[] } | null;

/** The first field of one of these names that holds text, however the harness spells it. */
function textField(input: Input, ...names: string[]): { key: string; text: string } | null {
  for (const [key, text] of Object.entries(input)) {
    if (typeof text === "string" && names.includes(key.toLowerCase().replaceAll("_", ""))) return { key, text };
  }
  return null;
}

const pathIn = (input: Input) => textField(input, "filepath", "path", "file", "filename", "absolutepath");
const quoted = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);
const patchPart = (text: string): Part => ({ kind: "diff", path: null, lineGroups: readPatch(text) });

function asEdit(input: Input, path = pathIn(input)): Reading {
  const before = textField(input, "oldstring", "oldstr", "oldtext", "oldcontent", "originalcontent");
  const after = textField(input, "newstring", "newstr", "newtext", "newcontent");
  if (!before || !after) return null;
  const part: Part = { kind: "diff", path: path?.text ?? null, lineGroups: compareTexts(before.text, after.text) };
  return { parts: [part], used: [before.key, after.key, ...(path ? [path.key] : [])] };
}

function asEdits(input: Input): Reading {
  const path = pathIn(input);
  if (!path || !Array.isArray(input.edits) || input.edits.length === 0 || input.edits.length > 50) return null;
  const parts: Part[] = [];
  for (const edit of input.edits) {
    // An edit that says more than old and new is shown as fields, where the rest can be seen.
    const reading = isObject(edit) && Object.keys(edit).length === 2 ? asEdit(edit, path) : null;
    if (!reading) return null;
    parts.push(...reading.parts);
  }
  return { parts, used: [path.key, "edits"] };
}

function asPatch(input: Input): Reading {
  const patch = textField(input, "patch", "patchtext", "diff", "unifieddiff", "filediff", "input", "command");
  // A `command` that only looks like a unified diff would still be run by a shell, so it is shown as a command.
  const fits = patch && (patch.key === "command" ? patch.text.startsWith("*** Begin Patch") : isPatch(patch.text));
  return fits ? { parts: [patchPart(patch.text)], used: [patch.key] } : null;
}

function asWrite(input: Input): Reading {
  const [path, content] = [pathIn(input), textField(input, "content", "contents", "filetext")];
  if (!path || !content) return null;
  return { parts: [{ kind: "write", path: path.text, text: content.text }], used: [path.key, content.key] };
}

function asCommand(input: Input): Reading {
  const { command } = input;
  if (Array.isArray(command) && command.length > 0 && command.every((word) => typeof word === "string")) {
    return { parts: [{ kind: "command", text: command.map(quoted).join(" ") }], used: ["command"] };
  }
  const found = textField(input, "command", "cmd", "script");
  return found && { parts: [{ kind: "command", text: found.text }], used: [found.key] };
}

function asPlan(input: Input): Reading {
  const plan = textField(input, "plan");
  return plan && { parts: [{ kind: "plan", text: plan.text }], used: [plan.key] };
}

/** How to show an action. It goes by the input's shape, since every harness names its tools differently. */
export function presentAction({ tool, input, ...rest }: Action): ShownAction {
  const shown = (parts: Part[], left: unknown) => ({
    tool: tool ?? null,
    parts,
    fields: [...fieldsOf(left), ...fieldsOf(rest)],
  });
  if (typeof input === "string") {
    if (/bash|shell|exec|terminal|command/i.test(tool ?? "")) return shown([{ kind: "command", text: input }], {});
    if (isPatch(input)) return shown([patchPart(input)], {});
  }
  if (!isObject(input)) return shown([], input);
  const reading =
    asEdit(input) ?? asEdits(input) ?? asPatch(input) ?? asWrite(input) ?? asCommand(input) ?? asPlan(input);
  const left = Object.entries(input).filter(([key]) => !reading?.used.includes(key));
  return shown(reading?.parts ?? [], Object.fromEntries(left));
}

/** Tools that do just what their command, diff or file shows. */
const PLAIN_TOOL =
  /^(?:bash|shell|(?:run_)?shell_command|exec_command|(?:multi)?edit|replace|write(?:_file)?|(?:apply_)?patch)$/i;

/** The tool, unless its name adds nothing: the same command means something else to `production_ssh`. */
export const toolToName = ({ tool, parts }: ShownAction) =>
  parts.length > 0 && PLAIN_TOOL.test(tool ?? "") ? null : tool;

/** Every line that showing the action takes. */
export function linesShown({ parts, fields }: ShownAction): string[] {
  const ofPart = (part: Part) => [
    ...("path" in part && part.path ? [part.path] : []),
    ...(part.kind === "diff" ? part.lineGroups.flatMap(({ lines }) => lines) : part.text.split("\n")),
  ];
  return [...parts.flatMap(ofPart), ...fields.flatMap(({ name, value }) => `${name} ${value}`.split("\n"))];
}
