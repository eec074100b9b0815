import { posix } from "node:path";
import { plainWords } from "@/lib/core/shell/plain-words";
import type { RuleInput, RuleMatch } from "@/lib/protocol/rules";
import { canonicalJson } from "@/lib/values/json";
import { coveredBy, reachedBy } from "./paths";
import { isOption, optionsOf } from "./rejects";

const asSet = (items: string[]) => [...new Set(items)].sort();

/** A reject rule matches more widely, so more spellings of it are the same. */
function matched(match: RuleMatch, rejecting: boolean): unknown[] {
  switch (match.kind) {
    case "command": {
      const [program = "", ...args] = plainWords(match.command) ?? [match.command];
      const words = rejecting
        ? [posix.basename(program), args.filter((word) => !isOption(word)), asSet(optionsOf(args))]
        : [program, args];
      return [words, match.anyArguments === true];
    }
    case "path":
      return [match.access, asSet(match.paths.map(rejecting ? reachedBy : coveredBy))];
    case "tool":
      return [rejecting ? match.tool.toLowerCase() : match.tool, match.anyInput === true, match.input];
  }
}

/** The same text for rules that decide alike, whatever their defaults, order, quoting and spacing. */
export function meaningOf({ outcome, match }: Pick<RuleInput, "outcome" | "match">): string {
  return canonicalJson([outcome, match.kind, matched(match, outcome === "rejected"), match.fields ?? {}]);
}
