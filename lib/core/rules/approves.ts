import { plainWords } from "@/lib/core/shell/plain-words";
import type { RuleMatch } from "@/lib/protocol/rules";
import { canonicalJson } from "@/lib/values/json";
import type { Part } from "./parts";
import { covers } from "./paths";

/** "exact": the rule spells out this very action. "wildcard": it takes a wildcard to cover it. */
export type Approval = "exact" | "wildcard" | null;

/** An approve rule matches narrowly: the whole part must be understood, and all of it covered. */
export function approves(match: RuleMatch, { action, command }: Part): Approval {
  if (canonicalJson(match.fields ?? {}) !== canonicalJson(action.fields)) return null;
  if (match.kind === "command" && command) {
    const [wanted, given] = [plainWords(match.command), command.words];
    if (!wanted?.every((word, index) => word === given[index])) return null;
    if (given.length === wanted.length) return "exact";
    return match.anyArguments && !command.exactOnly ? "wildcard" : null;
  }
  if (match.kind === "path" && action.kind === "path" && match.access === action.access) {
    if (!action.paths.every((path) => match.paths.some((pattern) => covers(pattern, path)))) return null;
    return action.paths.every((path) => match.paths.includes(path)) ? "exact" : "wildcard";
  }
  if (match.kind === "tool" && action.kind === "tool" && match.tool === action.tool) {
    if (match.anyInput) return action.lines ? null : "wildcard";
    return canonicalJson(match.input) === canonicalJson(action.input) ? "exact" : null;
  }
  return null;
}
