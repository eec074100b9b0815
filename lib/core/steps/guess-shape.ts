import { head } from "@/lib/text/format";
import { memoize } from "@/lib/text/memoize";
import { isObject, type JsonObject } from "@/lib/values/json";
import { isShellTool, readCommand, WRITES_A_FILE } from "./guess-command";
import { plainName, unwrapJson } from "./json";
import { oneLine, showCommand } from "./show-command";
import type { CallShape } from "./step";

// Fields of an input, by their plain names
const COMMAND = /^(?:command|cmd|commandline|commands|argv|keystrokes|shellcommand)$/;
const PROGRAM = /^(?:code|script)$/;
const ARGUMENTS = /^(?:arguments|args|parameters|params|input|action)$/;
const PATH = /^(?:(?:absolute|relative|target|notebook)?(?:file|path|filepath|filename))$/;
const CHANGE = /^(?:(?:old|new)(?:str|string|text|source|code|content)|filetext|patch|patchtext|diff|edits|codeedit)$/;
const BODY = /^(?:content|contents|text|replacement|changes)$/;
const QUERY = /^(?:query|q|pattern|regex|keywords?|searchterm|term|glob|url)$/;

// Words in a tool's name, for calls whose input does not settle it
const BOOKKEEPING = /\b(?:todos?|todowrite|plan|memory|think|stdin|message|comment|issue|task|scratchpad)\b/;
const EDITS = /\b(?:edit|multiedit|write|patch|replace|insert|append|revert|undo|rewrite)\b/;
const NOT_FILES =
  /^mcp (?!.*\bfiles?\b)|\b(?:rows?|records?|db|database|sql|table|sheet|cells?|values?|event|api)\b(?<!notebook cell)/;
const EDITS_A_FILE = /\b(?:create|delete|remove|update|modify|change|move|rename|save|apply|editor)\b/;
const SEARCHES = /\b(?:search|websearch|grep|glob|find|lookup|query)\b/;
const READS = /\b(?:read|view|open|cat|ls|list|get|show|fetch|webfetch|extract|scroll|goto|browse|visit|inspect)\b/;
const SHELL = /\b(?:bash|sh|shell|powershell|terminal|exec|cmd|command)\b/;
const RUNS =
  /\b(?:run|execute|tests?|lint|build|check|eval|evaluate|compile|verify|python|ipython|pytest|repl|interpreter)\b|^code$/;

const PATCH = /^(?:\*\*\* Begin Patch|<{5,9} SEARCH|diff --git |@@ -\d)/m;
const PATCHED_FILE = /^(?:\*\*\* (?:Update|Add|Delete) File: |\+\+\+ (?:b\/)?)(\S{1,300})/m;
const FILE_NAME = /(?:^|\s)([\w./-]{1,200}\.[a-zA-Z]\w{0,7})(?=\s|$)/;
const COMMON_PROGRAM =
  /^(?:\.\/|(?:cd|git|npm|npx|pnpm|yarn|node|python3?|pytest|pip|cargo|go|make|mvn|curl|sed|docker|cat|ls|grep) )/;

const wordsOf = memoize((name) =>
  name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[^a-zA-Z]+/g, " ")
    .toLowerCase(),
);

function field(fields: JsonObject, name: RegExp): unknown {
  const found = Object.keys(fields).find((key) => name.test(plainName(key)) && fields[key] != null);
  return found === undefined ? undefined : fields[found];
}

function asText(value: unknown): string | null {
  if (typeof value === "string") return value;
  return Array.isArray(value) && value.every((item) => typeof item === "string") ? value.join(" ") : null;
}

/** A string as it is; an argv array as the line that a person would have typed. */
function asCommand(value: unknown): string | null {
  if (Array.isArray(value) && value.length > 0 && value.every(isObject)) {
    const typed = value.map((each) => asText(field(each, COMMAND)));
    return typed.includes(null) ? null : typed.join("\n");
  }
  if (!Array.isArray(value) || asText(value) === null) return asText(value);
  if (value.length === 3 && /^-l?c$/.test(value[1]) && /sh$/.test(value[0])) return value[2];
  return value.map((arg) => (/[\s;|&<>()]/.test(arg) && value.length > 1 ? JSON.stringify(arg) : arg)).join(" ");
}

function kindByName(name: string, hasPath: boolean): CallShape["kind"] {
  if (BOOKKEEPING.test(name)) return "other";
  // A row, a record or a page is no file of the work.
  if (EDITS.test(name) && (hasPath || !NOT_FILES.test(name))) return "edit";
  if (SEARCHES.test(name) || READS.test(name)) return "read";
  if (EDITS_A_FILE.test(name) && (hasPath || /\b(?:files?|editor)\b/.test(name))) return "edit";
  return SHELL.test(name) || RUNS.test(name) ? "run" : "other";
}

function toolShape(tool: string, kind: CallShape["kind"], path: string | null, argument: string | null): CallShape {
  const shown = oneLine(argument ?? "");
  const searches = kind === "read" && SEARCHES.test(wordsOf(tool));
  return {
    kind,
    command: null,
    path,
    label: shown === tool || shown.startsWith(`${tool} `) ? shown : oneLine(`${tool} ${shown}`),
    writes: kind === "edit",
    searches,
    query: searches && shown !== "" ? shown.toLowerCase() : null,
    aside: kind === "other" && BOOKKEEPING.test(wordsOf(tool)),
    action: kind === "edit" ? "edit" : tool,
  };
}

/** Some harnesses put verbs of their own into the shell: `open a.py`, `edit 3:5`, `search_dir x`. */
function ownVerbShape(command: string): CallShape | null {
  const line = head(command, 300).split("\n", 1)[0] ?? "";
  const [verb = "", second = ""] = line.split(" ");
  if (!/^[a-z_]+$/.test(verb) || isShellTool(verb) || /&&|;| \| /.test(line)) return null;
  const path = PATCHED_FILE.exec(command)?.[1] ?? FILE_NAME.exec(line)?.[1] ?? null;
  const kind = kindByName(wordsOf(verb.endsWith("editor") ? second : verb), path !== null);
  return kind === "edit" || kind === "read" ? toolShape(verb, kind, path, kind === "edit" ? path : line) : null;
}

function commandShape(tool: string, command: string): CallShape {
  const own = ownVerbShape(command);
  if (own) return own;
  const shape = readCommand(command);
  const label = showCommand(command) || tool;
  return { ...shape, command, label, aside: false, action: shape.action || tool };
}

function textShape(tool: string, text: string): CallShape {
  const name = wordsOf(tool);
  const path = PATCHED_FILE.exec(text)?.[1] ?? FILE_NAME.exec(head(text, 300))?.[1] ?? null;
  const kind = kindByName(name, path !== null);
  if (BOOKKEEPING.test(name)) return toolShape(tool, kind, null, text);
  if (text.startsWith("*** Begin Patch") || kind === "edit") return toolShape(tool, "edit", path, path);
  // In a notebook, each line for the shell begins with a mark.
  if (kind === "run" && "!%".includes(text.charAt(0))) return commandShape(tool, text.replace(/^[!%]/gm, ""));
  if (SHELL.test(name)) return commandShape(tool, /^<command>([^<]*)<\/command>/.exec(text)?.[1] ?? text);
  // Some harnesses name the step after the program, and give only its arguments.
  if (/^(?:sed|git|rm|mv|cp|echo)$/.test(tool) && !text.startsWith(`${tool} `))
    return commandShape(tool, `${tool} ${text}`);
  if (kind === "read") return toolShape(tool, kind, path, text);
  if (COMMON_PROGRAM.test(text) || (kind === "other" && text.startsWith(`${tool} `))) return commandShape(tool, text);
  if (PATCH.test(text)) return toolShape(tool, "edit", path, path);
  // Several lines for a tool that runs things are a program, not a command line.
  if (kind === "run" && !text.trim().includes("\n")) return { ...commandShape(tool, text), kind };
  const shape = toolShape(tool, kind, null, text);
  // One program's success says nothing of another's failure.
  return kind === "run" ? { ...shape, writes: WRITES_A_FILE.test(text), action: shape.label } : shape;
}

function fieldsShape(tool: string, fields: JsonObject): CallShape {
  const name = wordsOf(tool);
  const path = asText(field(fields, PATH));
  const command = asCommand(field(fields, COMMAND));
  // An editor with several verbs: {command: "view", path}.
  const verb = command !== null && path !== null && !SHELL.test(name) && /^\w+$/.test(command) ? command : null;
  if (command !== null && verb === null) {
    return command.startsWith("*** Begin Patch") ? textShape(tool, command) : commandShape(tool, command);
  }

  const program = asText(field(fields, PROGRAM));
  if (program !== null && path === null && RUNS.test(name) && !EDITS.test(name)) return textShape(tool, program);

  const query = asText(field(fields, QUERY));
  const patch = Object.values(fields).find((value) => typeof value === "string" && PATCH.test(head(value, 200)));
  let kind = kindByName(verb === null ? name : wordsOf(verb), path !== null);
  if (kind !== "read" && (!BOOKKEEPING.test(name) || (path !== null && /\bfile\b/.test(name)))) {
    const hasChange = field(fields, CHANGE) !== undefined || (path !== null && field(fields, BODY) !== undefined);
    if (hasChange || patch !== undefined) kind = "edit";
    else if (kind === "other" && query !== null) kind = "read";
  }
  const file = path ?? (typeof patch === "string" ? (PATCHED_FILE.exec(patch)?.[1] ?? null) : null);
  const argument = kind === "edit" ? file : (query ?? file ?? asText(Object.values(fields).find(asText)));
  const shape = toolShape(tool, kind, file, verb === null ? argument : `${verb} ${argument}`);
  return kind === "run" ? { ...shape, writes: WRITES_A_FILE.test(asText(fields.code) ?? "") } : shape;
}

/** What a call does: from the shape of its input first, and from common verbs in the tool's name after that. */
export function guessShape(tool: string, input: unknown): CallShape {
  const value = unwrapJson(input);
  if (isObject(value)) {
    // One tool may stand for many: {name: "bash", arguments: {…}}.
    const inner = Object.keys(value).length <= 3 ? unwrapJson(field(value, ARGUMENTS)) : undefined;
    return isObject(inner)
      ? fieldsShape(asText(field(value, /^(?:tool)?name$|^tool$/)) ?? tool, inner)
      : fieldsShape(tool, value);
  }
  const text = asCommand(value);
  return text?.trim() ? textShape(tool, text.trim()) : toolShape(tool, kindByName(wordsOf(tool), false), null, null);
}
