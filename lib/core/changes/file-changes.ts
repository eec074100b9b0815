import type { ChangedFile, FileChange } from "@/lib/protocol/changes";
import { type FilePatch, parsePatch } from "./parse-patch";

/** A changed file, with its part of the patch where there is one. */
export interface ReadFile {
  change: FileChange;
  parsed?: FilePatch;
}

function join(listed: ChangedFile, parsed: FilePatch | undefined, absence: FileChange["omitted"]): ReadFile {
  const omitted = listed.omitted ?? (parsed?.binary ? "binary" : parsed ? undefined : absence);
  const change = {
    path: listed.path,
    status: listed.status ?? parsed?.status ?? "modified",
    from: listed.from ?? parsed?.from ?? null,
    added: listed.added ?? parsed?.added ?? 0,
    removed: listed.removed ?? parsed?.removed ?? 0,
    patch: omitted ? null : (parsed?.text ?? null),
    ...(omitted && { omitted }),
    ...(listed.generated && { generated: true }),
  };
  return { change, parsed };
}

/**
 * Gives each listed file its part of the patch. What only the patch names comes last, so that no change goes unseen.
 * `absence` is why a file has no part, unless the list says.
 */
export function joinFiles(listed: ChangedFile[], patch: string, absence: FileChange["omitted"]): ReadFile[] {
  const parts = parsePatch(patch);
  const byPath = new Map<string, FilePatch>();
  // `diff -ru old new` puts a folder's name before each path. An exact path wins, and of several the first.
  for (const part of parts.toReversed()) byPath.set(part.path.slice(part.path.indexOf("/") + 1), part);
  const paths = new Set(listed.map(({ path }) => path));
  for (const [path, part] of byPath)
    if (paths.has(part.path) || part.text.startsWith("diff --git")) byPath.delete(path);
  for (const part of parts.toReversed()) byPath.set(part.path, part);
  const files = listed.map((file) => join(file, byPath.get(file.path), absence));
  const used = new Set(files.map(({ parsed }) => parsed));
  const withheld = new Set(listed.flatMap(({ path, omitted }) => (omitted ? path : [])));
  const unlisted = parts.filter((part) => !used.has(part) && !withheld.has(part.path));
  return [...files, ...unlisted.map((part) => join({ path: part.path || "(no name)" }, part, absence))];
}
