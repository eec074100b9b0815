// Finds a rejected path inside an argument. Each program has its own syntax, so every reading of a word is tried.
import { mayReach, normalizedSegments } from "./paths";

/** What programs put around a path: `HEAD:.env`, `--file=.env`, `@.env`, `a,.env`, `open('.env')`, `.env#L1`. */
const AROUND_PATH = /[=:@,;<>|&()[\]{}'"`!^#?+$]+/;
/** `-f.env`, and `-xzfsecrets`, where any of the letters may be the last option. */
const SHORT_OPTIONS = /^-[a-z]{1,8}/i;
const GLOB = /[*?[{]/;

const percentDecoded = (word: string) =>
  word.replace(/%([2-7][\da-f])/gi, (_escape, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

/** The word, and each part of it that a program might take for a path or a glob. */
export function readingsOf(word: string): string[] {
  const [options = ""] = SHORT_OPTIONS.exec(word) ?? [];
  const attached = [...options.slice(1)].map((_letter, index) => word.slice(index + 2));
  const wholes = [word, percentDecoded(word), ...attached];
  const parts = wholes.flatMap((whole) => [...whole.split(AROUND_PATH), ...whole.split(/[=:@()'"]/)]);
  // Windows drops a name's trailing dots, and a sentence adds one.
  return [...wholes, ...parts.map((part) => part.replace(/(?<=\w)\.{1,3}$/, ""))].filter(Boolean);
}

/** Whether some text matches both globs. `*` also crosses folders, as it does for git and find. */
function overlap(one: string, other: string): boolean {
  let reached: boolean[] = [];
  for (let row = 0; row <= one.length; row++) {
    const next: boolean[] = [];
    for (let column = 0; column <= other.length; column++) {
      const [mine, theirs] = [one[row - 1], other[column - 1]];
      const starred = mine === "*" || theirs === "*";
      const same = mine === theirs || mine === "?";
      const from = starred ? reached[column] || next[column - 1] || reached[column - 1] : same && reached[column - 1];
      next.push(row + column === 0 || from === true);
    }
    reached = next;
  }
  return reached[other.length] === true;
}

function globMayReach(pattern: string, glob: string): boolean {
  const simple = glob.replace(/\[[^[\]]{1,100}\]/g, "?").replace(/\{[^{},]{0,100},[^{}]{0,200}\}/g, "*");
  if (!/[*?]/.test(simple)) return false;
  const parts = normalizedSegments(pattern);
  // The folder that the glob starts from is not known, so only the pattern's last name counts.
  const last = parts.findLastIndex((part) => !/^\*+$/.test(part));
  const name = parts[last] ?? "*";
  const isFolder = last < parts.length - 1 || !name.includes(".");
  const targets = isFolder ? [name, `${name}/*`] : [name];
  const given = normalizedSegments(simple).join("/");
  return targets.some((target) => overlap(given, target) || overlap(given, `*/${target}`));
}

/** Whether one reading of a word, as a path or as a glob, may be a file that the pattern rejects. */
export const mayName = (pattern: string, reading: string) =>
  mayReach(pattern, reading) || (GLOB.test(reading) && globMayReach(pattern, reading));
