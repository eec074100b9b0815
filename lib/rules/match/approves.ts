import { canonicalJson } from "@/lib/protocol/json";
import type { RuleMatch } from "@/lib/protocol/rules";
import { covers } from "./paths";
import type { Reading } from "./read-action";
import { plainWords } from "./shell";

/** "exactly": the rule spells out this very action. "openly": it takes a wildcard to cover it. */
export type Approval = "exactly" | "openly" | null;

/** An approve rule matches narrowly: the whole action must be understood, and all of it covered. */
export function approves(match: RuleMatch, action: Reading): Approval {
  if (canonicalJson(match.fields ?? {}) !== canonicalJson(action.fields)) return null;
  if (match.kind === "command" && action.kind === "command") {
    const [wanted, given] = [plainWords(match.command), action.words];
    if (!wanted || !given || !wanted.every((word, index) => word === given[index])) return null;
    if (given.length === wanted.length) return "exactly";
    return match.anyArguments ? "openly" : null;
  }
  if (match.kind === "path" && action.kind === "path" && match.access === action.access) {
    if (!action.paths.every((path) => match.paths.some((pattern) => covers(pattern, path)))) return null;
    return action.paths.every((path) => match.paths.includes(path)) ? "exactly" : "openly";
  }
  if (match.kind === "tool" && action.kind === "tool" && match.tool === action.tool) {
    if (match.anyInput) return "openly";
    return canonicalJson(match.input) === canonicalJson(action.input) ? "exactly" : null;
  }
  return null;
}
