import { posix } from "node:path";
import { programOf } from "@/lib/diagnosis/steps/program-of";
import { canonicalJson } from "@/lib/protocol/json";
import type { MatchOf, RuleInput } from "@/lib/protocol/rules";
import { MASK, maskSecrets } from "@/lib/protocol/secrets";
import { isPlainPath } from "./paths";
import { isKnownTool } from "./read-action";
import { plainWords } from "./shell";

const RUNS_ANYTHING =
  /^(?:(?:ba|z|da|k|fi)?sh|pwsh|eval|exec|command|builtin|source|\.|xargs|nohup|su|doas|ssh|node|python[\d.]*|perl|ruby)$/;

export const NOT_PLAIN =
  "A rule takes one plain command: no list, pipe, redirect, substitution, variable, glob, backslash or comment.";

function commandFault({ command, anyArguments }: MatchOf<"command">, approving: boolean): string | null {
  const words = plainWords(command);
  if (!words) return NOT_PLAIN;
  if (!approving || !anyArguments) return null;
  const [program, ...args] = programOf(words);
  const open = !program || (RUNS_ANYTHING.test(posix.basename(program)) && args.every((arg) => arg.startsWith("-")));
  return open ? `\`${command}\` with any arguments can run anything. Name what it may run.` : null;
}

function toolFault({ tool, input, anyInput }: MatchOf<"tool">, approving: boolean): string | null {
  if ((input === undefined) !== (anyInput === true)) return "Give either the exact `input`, or `anyInput: true`.";
  return approving && isKnownTool(tool)
    ? `Approve \`${tool}\` by its command or its paths, not as a whole tool.`
    : null;
}

/** Why this cannot be a rule, or null if it can. */
export function faultOf({ outcome, match }: Pick<RuleInput, "outcome" | "match">): string | null {
  const text = canonicalJson(match);
  if (text.includes(MASK) || maskSecrets(text) !== text) {
    return "This holds a secret. Secrets are masked in requests, so the rule would never match. Leave it out.";
  }
  const approving = outcome === "approved";
  if (!approving && match.fields)
    return "A reject rule holds whatever further fields an action has. Leave `fields` out.";
  if (match.kind === "command") return commandFault(match, approving);
  if (match.kind === "tool") return toolFault(match, approving);
  const bad = match.paths.find((path) => !isPlainPath(path.replaceAll("*", "x")));
  return bad ? `\`${bad}\` is not a plain path. Use \`/\`, \`*\` and \`**\`, with no \`..\`, \`~\` or variable.` : null;
}
