import { plainWords, quoteWords } from "@/lib/core/shell/plain-words";
import { type RuleMatch, ruleMatch } from "@/lib/protocol/rules";
import { clip } from "@/lib/text/format";
import { canonicalJson } from "@/lib/values/json";
import { type ApprovalRequest, isMasked, type RuleContent, ruleApproving } from "./choose";
import { type Part, partsOf } from "./parts";
import { type ParsedAction, readAction } from "./read-action";
import { ruleError } from "./validate";

/** The narrowest rules that together approve an action, or why there are none. */
export type Draft = { matches: RuleMatch[] } | { why: string };

function narrowest({ action, command }: Part): { match: RuleMatch } | { why: string } {
  const pinned = Object.keys(action.fields).length > 0 ? { fields: action.fields } : {};
  switch (action.kind) {
    case "command":
      return { match: { kind: "command", command: quoteWords(command?.words ?? []), ...pinned } };
    case "path":
      if (action.paths.some((path) => path.includes("*"))) return { why: "A path in this action holds a wildcard." };
      if (action.paths.some((path) => path.endsWith("/"))) return { why: "A path in this action is a whole folder." };
      return { match: { kind: "path", access: action.access, paths: [...new Set(action.paths)], ...pinned } };
    case "tool":
      return { match: { kind: "tool", tool: action.tool, input: action.input, ...pinned } };
    case "unreadable":
      return { why: "Loopwatch cannot tell all that this action would do." };
  }
}

/** Leaves out the parts that `inForce` approves already, unless that is all of them. */
export function draftMatches(asked: ApprovalRequest, inForce: RuleContent[] = []): Draft {
  const action = readAction(asked.action);
  if (!action) return { why: "This request names no action, and a rule never goes by a title." };
  if (isMasked(asked)) return { why: "A secret was masked in this action, so only a person can approve it." };
  const parts = partsOf(action, asked);
  if ("why" in parts) return parts;
  const needed = parts.filter(({ needsRule }) => needsRule);
  const missing = needed.filter((part) => !ruleApproving(inForce, part));
  const matches = new Map<string, RuleMatch>();
  for (const part of missing.length > 0 ? missing : needed) {
    const draft = narrowest(part);
    if ("why" in draft) return draft;
    const why = ruleError({ outcome: "approved", match: draft.match });
    if (why) return { why };
    if (!ruleMatch.safeParse(draft.match).success) return { why: "This action is too long for a rule." };
    matches.set(canonicalJson(draft.match), draft.match);
  }
  return { matches: [...matches.values()] };
}

/** An action in a line: its command, its files, or its tool and input. */
export function labelOf(action: ParsedAction): string {
  if (action.kind === "command") {
    const words = plainWords(action.line);
    return clip(words ? quoteWords(words) : action.line.trim(), 200);
  }
  if (action.kind === "path") return clip(action.paths.join(", "), 200);
  return clip(`${action.tool} ${canonicalJson(action.input) ?? ""}`.trim(), 200);
}
