import { clip, head } from "@/lib/text/format";

const LENGTH = 120;

/** Paths inside the run's folder, as relative ones. */
export function relativeTo(folder: string | undefined, text: string): string {
  const root = folder?.replace(/[/\\]$/, "");
  if (!root) return text;
  const [first = "", ...rest] = text.split(root);
  return rest.reduce((done, after) => {
    // The folder's name may be only a part of another path.
    if (/[\w./-]/.test(done.slice(-1)) || /^[\w-]/.test(after)) return done + root + after;
    return done + (/^[/\\]\S/.test(after) ? after.slice(1) : `.${after}`);
  }, first);
}

export const oneLine = (text: string): string => clip(head(text.trim(), 600).replace(/\s+/g, " "), LENGTH);

/** A command as it was typed, in one short line: without comments, a leading `cd`, or the text of a here-document. */
export function showCommand(command: string): string {
  const lines = head(command, 2000).replaceAll("\\\n", " ").split("\n");
  const [first = "", ...rest] = lines.filter((line) => line.trim() !== "" && !line.trimStart().startsWith("#"));
  const line = first.replace(/^cd \S{1,300} && /, "");
  const [before = ""] = line.split(/"?\$\(cat <<|(?<!<)<<-? ?\\?['"]?[A-Za-z_]/, 1);
  return oneLine(before === line && rest.length === 0 ? line : `${before} …`);
}
