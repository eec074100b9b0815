import { diffArrays } from "diff";

/** Consecutive lines of a diff that are of one kind. */
export interface LineGroup {
  kind: "added" | "removed" | "same" | "heading";
  lines: string[];
}

/** Diffing costs edits × lines. Past these, the old text is shown as removed and the new as added. */
const MAX_EDITS = 400;
const MAX_STEPS = 2_000_000;

const linesOf = (text: string) => (text === "" ? [] : text.split("\n"));

export function compareTexts(before: string, after: string): LineGroup[] {
  const [old, next] = [linesOf(before), linesOf(after)];
  const maxEditLength = Math.min(MAX_EDITS, Math.floor(MAX_STEPS / (old.length + next.length)));
  const changes = diffArrays(old, next, { maxEditLength });
  const lineGroups: LineGroup[] = changes?.map(({ added, removed, value }) => ({
    kind: added ? "added" : removed ? "removed" : "same",
    lines: value,
  })) ?? [
    { kind: "removed", lines: old },
    { kind: "added", lines: next },
  ];
  return lineGroups.filter(({ lines }) => lines.length > 0);
}

export const isPatch = (text: string) => /^(?:\*\*\* Begin Patch|diff --git |--- |Index: |@@ -\d)/.test(text);

const KINDS: Record<string, LineGroup["kind"]> = { "+": "added", "-": "removed", " ": "same" };

/** A unified diff, or an `apply_patch` text. Every line is kept. */
export function readPatch(patch: string): LineGroup[] {
  const lineGroups: LineGroup[] = [];
  const lines = patch.replace(/\n$/, "").split("\n");
  for (const [at, line] of lines.entries()) {
    const namesFile = (from: number) =>
      lines[from]?.startsWith("--- ") && lines[from + 1]?.startsWith("+++ ") && lines[from + 2]?.startsWith("@@");
    const kind = namesFile(at) || namesFile(at - 1) ? "heading" : (KINDS[line.charAt(0)] ?? "heading");
    const text = kind === "heading" ? line : line.slice(1);
    const last = lineGroups.at(-1);
    if (last?.kind === kind) last.lines.push(text);
    else lineGroups.push({ kind, lines: [text] });
  }
  return lineGroups;
}
