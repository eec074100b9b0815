import { createTwoFilesPatch, diffLines } from "diff";
import type { ChangedFile } from "@/lib/protocol/changes";
import { sha256 } from "@/lib/text/hash";

const treeOf = (content: string) => sha256(content).slice(0, 40);

function countLines(base: string, now: string) {
  const parts = diffLines(base, now);
  const total = (kind: "added" | "removed") => parts.reduce((sum, part) => sum + (part[kind] ? part.count : 0), 0);
  return { added: total("added"), removed: total("removed") };
}

/** A scripted agent's worktree. A file holds only the lines that its edits have mentioned. */
export class DemoFiles {
  readonly #files = new Map<string, { base: string; now: string }>();

  /** With an empty `before`, the file is new. */
  edit(path: string, before: string, after: string): void {
    const { base, now } = this.#files.get(path) ?? { base: "", now: "" };
    const edited =
      before && now.includes(before)
        ? { base, now: now.replace(before, () => after) }
        : { base: before ? `${base}${before}\n` : base, now: `${now}${after}\n` };
    this.#files.set(path, edited);
  }

  snapshot(): { tree: string; base: string; files: ChangedFile[]; patch: string } {
    const all = [...this.#files].filter(([, { base, now }]) => base !== now).sort(([a], [b]) => a.localeCompare(b));
    const files = all.map(([path, { base, now }]) => ({
      path,
      status: base ? "modified" : "added",
      ...countLines(base, now),
    }));
    const patch = all
      .map(([path, { base, now }]) => createTwoFilesPatch(base ? `a/${path}` : "/dev/null", `b/${path}`, base, now))
      .join("");
    return { tree: treeOf(patch), base: treeOf(""), files, patch };
  }
}
