import { posix } from "node:path";
import { plainWords } from "@/lib/core/shell/plain-words";
import { unwrap } from "@/lib/core/shell/unwrap";
import type { MatchOf, RuleInput } from "@/lib/protocol/rules";
import { MASK } from "@/lib/text/secrets";
import { canonicalJson } from "@/lib/values/json";
import { maskJson } from "@/lib/values/mask-json";
import { isCommandRunner } from "./command-tools";
import { isPlainPath } from "./paths";
import { isKnownTool } from "./read-action";

const RUNS_ANYTHING =
  /^(?:(?:ba|z|da|k|fi)?sh|pwsh|eval|exec|command|builtin|source|\.|xargs|nohup|su|doas|ssh|node|python[\d.]*|perl|ruby)$/;

const NOT_PLAIN =
  "A rule takes one plain command: no list, pipe, redirect, substitution, variable, glob, backslash or comment. Give each command of a line its own rule.";

function commandError({ command, anyArguments }: MatchOf<"command">, approving: boolean): string | null {
  const words = plainWords(command);
  if (!words) return NOT_PLAIN;
  if (!approving || !anyArguments) return null;
  const [program, ...args] = unwrap(words);
  const open = !program || (RUNS_ANYTHING.test(posix.basename(program)) && args.every((arg) => arg.startsWith("-")));
  return open ? `\`${command}\` with any arguments can run anything. Name what it may run.` : null;
}

function toolError({ tool, input, anyInput }: MatchOf<"tool">, approving: boolean): string | null {
  if ((input === undefined) !== (anyInput === true)) return "Give either the exact `input`, or `anyInput: true`.";
  if (approving && anyInput && !isKnownTool(tool) && isCommandRunner(tool)) {
    return `\`${tool}\` runs commands, so with any input it can run anything. Approve one exact input.`;
  }
  return approving && isKnownTool(tool)
    ? `Approve \`${tool}\` by its command or its paths, not as a whole tool.`
    : null;
}

/** Why this cannot be a rule, or null if it can. */
export function ruleError({ outcome, match }: Pick<RuleInput, "outcome" | "match">): string | null {
  const text = canonicalJson(match);
  if (text.includes(MASK) || canonicalJson(maskJson(match)) !== text) {
    return "This holds a secret. Secrets are masked in requests, so the rule would never match. Leave it out.";
  }
  const approving = outcome === "approved";
  if (!approving && match.fields)
    return "A reject rule holds whatever further fields an action has. Leave `fields` out.";
  if (match.kind === "command") return commandError(match, approving);
  if (match.kind === "tool") return toolError(match, approving);
  const bad = match.paths.find((path) => !isPlainPath(path.replaceAll("*", "x")));
  return bad ? `\`${bad}\` is not a plain path. Use \`/\`, \`*\` and \`**\`, with no \`..\`, \`~\` or variable.` : null;
}
