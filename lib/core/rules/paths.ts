import { posix } from "node:path";

export const MAX_PATH_CHARS = 1024;

/** What some tool or platform would read as more than a name: a variable, a drive, a URL, a glob, a list, a stored NUL. */
const UNSAFE = /[\p{C}\p{Zl}\p{Zp}\ufffd\\$%:*?`"]|^[~@]|^\/\/|, /u;

const segmentsOf = (path: string) => path.split("/").filter((segment) => segment !== "" && segment !== ".");
const isAbsolute = (path: string) => path.startsWith("/");

/** Whether every tool reads the path as one and the same file. Windows drops a name's trailing dots and spaces, so those are refused, and with them `..`. */
export function isPlainPath(path: string): boolean {
  if (path.length > MAX_PATH_CHARS || UNSAFE.test(path)) return false;
  const segments = segmentsOf(path);
  return segments.length > 0 && segments.every((segment) => segment === segment.trim() && !segment.endsWith("."));
}

/** Whether `pattern` matches `items`, where a `star` stands for any number of items that `skips` allows. No backtracking. */
function matchesGlob(
  pattern: string[],
  items: string[],
  star: string,
  { fits, skips }: { fits: (part: string, item: string) => boolean; skips: (item: string) => boolean },
): boolean {
  let reached = [true, ...items.map(() => false)];
  for (const part of pattern) {
    const next = [part === star && reached[0] === true];
    items.forEach((item, index) => {
      const from =
        part === star ? reached[index + 1] || (next[index] && skips(item)) : reached[index] && fits(part, item);
      next.push(from === true);
    });
    if (!next.includes(true)) return false;
    reached = next;
  }
  return reached[items.length] === true;
}

const matchesName = (part: string, name: string) =>
  part.includes("*")
    ? matchesGlob([...part], [...name], "*", { fits: (a, b) => a === b, skips: () => true })
    : part === name;

const isHidden = (name: string) => name.startsWith(".");
const patternSegments = (pattern: string) => segmentsOf(pattern.endsWith("/") ? `${pattern}**` : pattern);

/** For approve rules, so it matches narrowly: a wildcard never reaches a hidden name, such as `.git` or a harness's own settings. */
export function covers(pattern: string, path: string): boolean {
  if (!isPlainPath(path) || isAbsolute(pattern) !== isAbsolute(path)) return false;
  return matchesGlob(patternSegments(pattern), segmentsOf(path), "**", {
    fits: (part, name) => (isHidden(part) || !isHidden(name)) && matchesName(part, name),
    skips: (name) => !isHidden(name),
  });
}

export const normalizedSegments = (path: string) =>
  segmentsOf(posix.normalize(path.replaceAll("\\", "/").normalize().toLowerCase()));
const within = (pattern: string[], path: string) =>
  matchesGlob([...pattern, "**"], normalizedSegments(path), "**", { fits: matchesName, skips: () => true });

/** For reject rules, so it matches widely: through `..`, in any case, all that is below, and a relative pattern at any depth. */
export function reaches(pattern: string, path: string): boolean {
  if (isAbsolute(pattern)) return isAbsolute(path) && within(normalizedSegments(pattern), path);
  return within(["**", ...normalizedSegments(pattern)], path);
}

/** As `reaches`, or the path is relative and would match from some working folder. */
export function mayReach(pattern: string, path: string): boolean {
  if (reaches(pattern, path)) return true;
  const parts = normalizedSegments(pattern);
  // `..` and `~` lead to just another folder that is not known.
  const below = normalizedSegments(path)
    .filter((name) => name !== ".." && !name.startsWith("~"))
    .join("/");
  return !isAbsolute(path) && parts.some((part, index) => !/^\*+$/.test(part) && within(parts.slice(index), below));
}

const spelled = (pattern: string, segments: string[]) => (isAbsolute(pattern) ? "/" : "") + segments.join("/");

/** One spelling for all patterns that cover the same paths. */
export const coveredBy = (pattern: string) => spelled(pattern, patternSegments(pattern));

/** One spelling for all patterns that reach the same paths, such as `secrets` and `./Secrets/`. */
export function reachedBy(pattern: string): string {
  const parts = normalizedSegments(pattern);
  const first = isAbsolute(pattern) ? 0 : parts.findIndex((part) => part !== "**");
  return spelled(pattern, parts.slice(first, parts.findLastIndex((part) => part !== "**") + 1));
}
