import { posix } from "node:path";

export const MAX_PATH_CHARS = 1024;

/** What some tool or platform would read as more than a name: a variable, a drive, a URL, a glob, a list, a stored NUL. */
const UNSAFE = /[\p{C}\p{Zl}\p{Zp}\ufffd\\$%:*?`"]|^[~@]|^\/\/|, /u;

const segmentsOf = (path: string) => path.split("/").filter((segment) => segment !== "" && segment !== ".");
const isAbsolute = (path: string) => path.startsWith("/");

/** It names the one file that it appears to. Windows drops a name's trailing dots and spaces, which also bars `..`. */
export function isPlainPath(path: string): boolean {
  if (path.length > MAX_PATH_CHARS || UNSAFE.test(path)) return false;
  const segments = segmentsOf(path);
  return segments.length > 0 && segments.every((segment) => segment === segment.trim() && !segment.endsWith("."));
}

/** Whether `pattern` spells `items`, where a `star` stands for any number of items that `skips` allows. No backtracking. */
function spells(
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

const fitsName = (part: string, name: string) =>
  part.includes("*")
    ? spells([...part], [...name], "*", { fits: (a, b) => a === b, skips: () => true })
    : part === name;

const isHidden = (name: string) => name.startsWith(".");

/** Narrow, for approving. A wildcard never reaches a hidden name, such as `.git` or a harness's own settings. */
export function covers(pattern: string, path: string): boolean {
  if (!isPlainPath(path) || isAbsolute(pattern) !== isAbsolute(path)) return false;
  return spells(segmentsOf(pattern.endsWith("/") ? `${pattern}**` : pattern), segmentsOf(path), "**", {
    fits: (part, name) => (isHidden(part) || !isHidden(name)) && fitsName(part, name),
    skips: (name) => !isHidden(name),
  });
}

const loosely = (path: string) => segmentsOf(posix.normalize(path.replaceAll("\\", "/").normalize().toLowerCase()));
const within = (pattern: string[], path: string) =>
  spells([...pattern, "**"], loosely(path), "**", { fits: fitsName, skips: () => true });

/** Wide, for rejecting: through `..`, in any case, all that is below, and a relative pattern at any depth. */
export function reaches(pattern: string, path: string): boolean {
  if (isAbsolute(pattern)) return isAbsolute(path) && within(loosely(pattern), path);
  return within(["**", ...loosely(pattern)], path);
}

/** Also a relative path that would be reached from some working folder on the way. */
export function mayReach(pattern: string, path: string): boolean {
  if (reaches(pattern, path)) return true;
  const parts = loosely(pattern);
  return !isAbsolute(path) && parts.some((part, index) => !/^\*+$/.test(part) && within(parts.slice(index), path));
}
