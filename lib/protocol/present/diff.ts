import { diffArrays } from "diff";

/** Lines that follow each other and fared alike. */
export interface Stretch {
  kind: "added" | "removed" | "same" | "heading";
  lines: string[];
}

/** The search takes time by edits times lines. Past these, the old text is shown as removed and the new as added. */
const MAX_EDITS = 400;
const MAX_STEPS = 2_000_000;

const linesOf = (text: string) => (text === "" ? [] : text.split("\n"));

export function compareTexts(before: string, after: string): Stretch[] {
  const [old, next] = [linesOf(before), linesOf(after)];
  const maxEditLength = Math.min(MAX_EDITS, Math.floor(MAX_STEPS / (old.length + next.length)));
  const changes = diffArrays(old, next, { maxEditLength });
  const stretches: Stretch[] = changes?.map(({ added, removed, value }) => ({
    kind: added ? "added" : removed ? "removed" : "same",
    lines: value,
  })) ?? [
    { kind: "removed", lines: old },
    { kind: "added", lines: next },
  ];
  return stretches.filter(({ lines }) => lines.length > 0);
}

export const isPatch = (text: string) => /^(?:\*\*\* Begin Patch|diff --git |--- |Index: |@@ -\d)/.test(text);

const KINDS: Record<string, Stretch["kind"]> = { "+": "added", "-": "removed", " ": "same" };

/** A unified diff, or an `apply_patch` text. Every line is kept. */
export function readPatch(patch: string): Stretch[] {
  const stretches: Stretch[] = [];
  const lines = patch.replace(/\n$/, "").split("\n");
  for (const [at, line] of lines.entries()) {
    const namesFile = (from: number) =>
      lines[from]?.startsWith("--- ") && lines[from + 1]?.startsWith("+++ ") && lines[from + 2]?.startsWith("@@");
    const kind = namesFile(at) || namesFile(at - 1) ? "heading" : (KINDS[line.charAt(0)] ?? "heading");
    const text = kind === "heading" ? line : line.slice(1);
    const last = stretches.at(-1);
    if (last?.kind === kind) last.lines.push(text);
    else stretches.push({ kind, lines: [text] });
  }
  return stretches;
}
