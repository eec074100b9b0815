import type { RuleInput, RuleMatch } from "@/lib/protocol/rules";
import { clip } from "@/lib/text/format";
import { canonicalJson } from "@/lib/values/json";

/** What a rule covers, in words. Commands and paths stand in backticks. */
export function describeMatch(match: RuleMatch): string {
  const pinned = Object.entries(match.fields ?? {}).map(([key, value]) => `\`${key}: ${canonicalJson(value)}\``);
  const also = pinned.length > 0 ? `, with ${pinned.join(" and ")}` : "";
  switch (match.kind) {
    case "command":
      return `\`${match.command}\`${match.anyArguments ? " with any further arguments" : ""}${also}`;
    case "path":
      return `${match.access === "edit" ? "edits to" : "reading"} ${match.paths.map((path) => `\`${path}\``).join(", ")}${also}`;
    case "tool":
      return `\`${match.tool}\` with ${match.anyInput ? "any input" : `\`${canonicalJson(match.input)}\``}${also}`;
  }
}

export function defaultRuleName({ outcome, match }: Pick<RuleInput, "outcome" | "match">): string {
  return clip(`${outcome === "approved" ? "Allow" : "Reject"} ${describeMatch(match).replaceAll("`", "")}`, 120);
}
