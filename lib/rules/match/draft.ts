import { canonicalJson } from "@/lib/protocol/json";
import type { RuleMatch } from "@/lib/protocol/rules";
import { clip } from "@/lib/protocol/text";
import { type Asked, isMasked } from "./choose";
import { faultOf, NOT_PLAIN } from "./fault";
import { type Reading, readAction } from "./read-action";
import { quoteWords } from "./shell";

/** The narrowest rule that approves an action, or why there is none. */
export type Draft = { match: RuleMatch } | { why: string };

function narrowest(action: Reading): Draft {
  const pinned = Object.keys(action.fields).length > 0 ? { fields: action.fields } : {};
  switch (action.kind) {
    case "command":
      if (!action.words) return { why: NOT_PLAIN };
      return { match: { kind: "command", command: quoteWords(action.words), ...pinned } };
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

export function draftMatch(asked: Asked): Draft {
  const action = readAction(asked.action);
  if (!action) return { why: "This request names no action, and a rule never goes by a title." };
  if (isMasked(asked)) return { why: "A secret was masked in this action, so only a person can approve it." };
  const draft = narrowest(action);
  const why = "match" in draft && faultOf({ outcome: "approved", match: draft.match });
  return why ? { why } : draft;
}

/** An action in a line: its command, its files, or its tool and input. */
export function labelOf(action: Reading): string {
  if (action.kind === "command") return clip(action.words ? quoteWords(action.words) : action.line.trim(), 200);
  if (action.kind === "path") return clip(action.paths.join(", "), 200);
  return clip(`${action.tool} ${canonicalJson(action.input) ?? ""}`.trim(), 200);
}
