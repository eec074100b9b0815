import type { RuleInput, RuleMatch, RuleSource } from "@/lib/protocol/rules";

export interface FormState {
  project: string;
  outcome: RuleInput["outcome"];
  /** One rule each. */
  matches: RuleMatch[];
  thisRunOnly: boolean;
  /** In the reader's own zone, as a `datetime-local` field gives it. Empty: no end. */
  until: string;
}

export const BLANK_MATCHES = {
  "A command": { kind: "command", command: "" },
  "Editing files": { kind: "path", access: "edit", paths: [""] },
  "Reading files": { kind: "path", access: "read", paths: [""] },
  "Another tool": { kind: "tool", tool: "", anyInput: true },
} satisfies Record<string, RuleMatch>;

/** Null while there is nothing to match. */
function tidy(match: RuleMatch): RuleMatch | null {
  switch (match.kind) {
    case "command":
      return match.command.trim() ? match : null;
    case "path": {
      const paths = match.paths.filter((path) => path.trim());
      return paths.length > 0 ? { ...match, paths } : null;
    }
    case "tool":
      return match.tool ? { ...match, input: match.anyInput ? undefined : match.input } : null;
  }
}

export function ruleOf(form: FormState, source: RuleSource | null): RuleInput | null {
  const { project, outcome } = form;
  const tidied = form.matches.map((one) => tidy({ ...one, fields: outcome === "approved" ? one.fields : undefined }));
  const [match, ...also] = tidied.filter((one) => one !== null);
  if (!match || tidied.includes(null)) return null;
  // A date that cannot be read is sent as it is, to be refused, and not dropped to leave a rule with no end.
  const expiresAt = form.until ? (new Date(form.until).toJSON() ?? form.until) : undefined;
  const run = form.thisRunOnly ? source?.run : undefined;
  return { project, outcome, match, also, run, expiresAt, request: source?.request };
}
