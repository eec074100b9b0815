import type { ChangedFile } from "@/lib/protocol/changes";

/**
 * A patch and its list of files, from each file's lines with their signs. A first line that starts with `@@` is the
 * hunk's heading. A file with only `-` lines is deleted, and one with only `+` lines is added.
 */
export function patchOf(changes: Record<string, string>): { patch: string; files: ChangedFile[] } {
  const parts = Object.entries(changes).map(([path, text]) => {
    const [first = "", ...rest] = text.split("\n");
    const [heading, lines] = first.startsWith("@@") ? [first.slice(2), rest] : ["", [first, ...rest]];
    const without = (sign: string) => lines.filter((line) => !line.startsWith(sign)).length;
    const [before, after] = [without("+"), without("-")];
    const status = after === 0 ? "deleted" : before === 0 ? "added" : "modified";
    const patch = [
      before === 0 ? "--- /dev/null" : `--- a/${path}`,
      after === 0 ? "+++ /dev/null" : `+++ b/${path}`,
      `@@ -${before && 10},${before} +${after && 10},${after} @@${heading}`,
      ...lines,
    ];
    return { file: { path, status }, patch: `${patch.join("\n")}\n` };
  });
  return { patch: parts.map(({ patch }) => patch).join(""), files: parts.map(({ file }) => file) };
}
