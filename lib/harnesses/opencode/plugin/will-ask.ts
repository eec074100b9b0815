import { relative, resolve } from "node:path";
import { commandsWritten } from "@/lib/core/shell/commands";
import { commandOf, pathOf } from "@/lib/harnesses/shared/hooks/fields";
import { asObject } from "@/lib/values/json";
import { text } from "../../shared/values";

export type Rule = { permission: string; pattern: string; action: string };

const EDITS = ["edit", "write", "apply_patch", "multiedit"];

/** `*` stands for any text, and a last ` *` for nothing too. */
function matches(pattern: string, value: string): boolean {
  if (pattern.endsWith(" *") && matches(pattern.slice(0, -2), value)) return true;
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return value === first;
  let from = value.startsWith(first) ? first.length : -1;
  for (const part of rest) {
    const at = from < 0 ? -1 : value.indexOf(part, from);
    from = at < 0 ? -1 : at + part.length;
  }
  return from >= 0 && value.slice(from).endsWith(last);
}

function subjectsOf(input: unknown, root: string): string[] {
  const [command, path] = [commandOf(input), pathOf(input)];
  if (command) {
    const programs = commandsWritten(command).filter(({ words }) => words.length > 0 && words[0] !== "cd");
    return programs.map(({ variables, words }) => [...variables, ...words].join(" "));
  }
  return [path ? relative(root, resolve(root, path)) : (text(asObject(input).url) ?? "*")];
}

/**
 * Whether OpenCode's rules will ask about a call. `opencode run` rejects such a question at once, so a person has to
 * be asked before it is put. A wrong guess only costs a needless request or leaves OpenCode to reject.
 */
export function willAsk(rules: Rule[], tool: string, input: unknown, root: string): boolean {
  const own = rules.filter(({ permission }) => matches(permission, EDITS.includes(tool) ? "edit" : tool));
  const actions = subjectsOf(input, root).map((one) => own.findLast(({ pattern }) => matches(pattern, one))?.action);
  return actions.includes("ask") && !actions.includes("deny");
}
