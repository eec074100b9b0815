// Codex's `exec` tool runs JavaScript that calls the other tools. Older rollouts record only the script.
import { head } from "@/lib/text/format";

export type ScriptCall = { tool: string; input: unknown };

const MAX_CHARS = 200_000;
const MAX_CALLS = 50;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\n": "" };

/** The value of the string literal that `source` opens with. */
function literalAt(source: string): string | undefined {
  const raw = source.startsWith("String.raw`");
  const rest = raw ? source.slice("String.raw".length) : source;
  const quote = rest.charAt(0);
  if (!/["'`]/.test(quote)) return undefined;
  let end = 1;
  while (end < rest.length && rest[end] !== quote) end += rest[end] === "\\" ? 2 : 1;
  const body = rest.slice(1, end);
  if (raw) return body;
  return body.replace(/\\(?:u([\da-f]{4})|(.))/gis, (_all, code: string | undefined, char: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[char] ?? char),
  );
}

/** A literal, or a variable that was last given one in the text `before`. */
function stringAt(source: string, before: string): string | undefined {
  const name = /^\w{1,60}(?=\s{0,20}[,)}])/.exec(source)?.[0];
  if (!name) return literalAt(source);
  const given = [...before.matchAll(new RegExp(`\\b${name} ?= ?`, "g"))].at(-1);
  return given && literalAt(before.slice(given.index + given[0].length));
}

function inputOf(tool: string, args: string, before: string): unknown {
  if (tool === "apply_patch") return stringAt(args, before);
  const field = (name: string) => {
    const key = new RegExp(`\\b(${name})["']?\\s{0,20}(?::\\s{0,20}|(?=[,}]))`).exec(args);
    return key ? args.slice(key.index + (key[0].includes(":") ? key[0].length : 0)) : "";
  };
  if (tool !== "write_stdin") {
    const cmd = stringAt(field("cmd|command"), before);
    return cmd && { cmd, workdir: stringAt(field("workdir"), before) };
  }
  const session = /^\d{1,10}/.exec(field("session_id"))?.[0];
  return session && { session_id: Number(session), chars: stringAt(field("chars"), before) };
}

/** The commands and patches in a script, as written. `input` is undefined where only running it would tell. */
export function callsInScript(whole: string): ScriptCall[] {
  const script = head(whole, MAX_CHARS);
  const pattern = /\btools\.(exec_command|shell_command|write_stdin|apply_patch)\(\s{0,20}/g;
  const found = [...script.matchAll(pattern)].slice(0, MAX_CALLS);
  return found.map(({ 0: opening, 1: tool = "", index }, at) => ({
    tool,
    input: inputOf(tool, script.slice(index + opening.length, found[at + 1]?.index), script.slice(0, index)),
  }));
}
