// What has failed in a run, and whether a suspect change is about one of those failures.

import type { Suspect } from "@/lib/core/log";
import { baseName, isTestFile, languageOf } from "./check-files";

/** Each list is oldest first. */
export interface Failures {
  tests: string[];
  /** Of linters, type checkers and builds. */
  static: string[];
  /** `path:line` or `path`, for the test files that failing output pointed to. */
  places: string[];
}

const PATH = /(?<![\w@./\\-])[\w@./\\-]{1,300}\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb)\b(?:(?::|", line )(\d{1,7}))?/g;

function pathsIn(text: string): { path: string; line?: number }[] {
  return [...text.matchAll(PATH)].map(([whole, line]) => ({
    path: whole
      .replace(/[:"].*/, "")
      .replaceAll("\\", "/")
      .replace(/^\.?\/+/, ""),
    line: line ? Number(line) : undefined,
  }));
}

/** Runners also list the files that pass, but without a line number. */
export function placesIn(output: string): string[] {
  return output.split("\n").flatMap((text) =>
    pathsIn(text.slice(0, 500))
      .filter(({ path, line }) => isTestFile(path) && (line !== undefined || /^\W*FAIL/.test(text)))
      .map(({ path, line }) => (line ? `${path}:${line}` : path)),
  );
}

/** A runner may give a path from the root of the disk, of the repository or of a package. */
const isSameFile = (one: string, other: string) => `/${one}`.endsWith(`/${other}`) || `/${other}`.endsWith(`/${one}`);

function hasWord(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1))
    if (!/\w/.test((text[at - 1] ?? "") + (text[at + word.length] ?? ""))) return true;
  return false;
}

const filesNamedBy = (failure: string) => pathsIn(failure).filter(({ path }) => isTestFile(path));

function namesTest(failure: string, test: string, path: string): boolean {
  const files = filesNamedBy(failure);
  if (files.length > 0 && !files.some((file) => isSameFile(file.path, path))) return false;
  const language = languageOf(path);
  if (language === "go")
    return failure.split(/\/| › /).some((part) => part.split(".").at(-1) === test.replaceAll(" ", "_"));
  if (language === "ruby") return hasWord(failure, test);
  // A module may have the name of one of its tests.
  if (language !== "js") return hasWord(failure.replace(PATH, ""), test);
  if (failure.split(/ [›>] |::/).includes(test) || failure.endsWith(` › ${test}`)) return true;
  // The title of a table of cases has placeholders.
  const parts = test.split(/%[a-z#]|\$\{[^}]*\}|\$[\w.]+/);
  return parts.length > 1 && parts.join("").length >= 8 && parts.every((part) => failure.includes(part));
}

function placesOf({ places }: Failures, path: string) {
  return places.flatMap(pathsIn).filter((place) => isSameFile(place.path, path));
}

function fileHasFailed(failures: Failures, path: string): boolean {
  // Java names a test by its class, and unittest by its module.
  const stem = ["java", "python"].includes(languageOf(path) ?? "") && baseName(path).replace(/\.\w+$/, "");
  const isNamed = (failure: string) => {
    const files = filesNamedBy(failure);
    return files.length > 0 ? files.some((file) => isSameFile(file.path, path)) : stem && hasWord(failure, stem);
  };
  return failures.tests.some(isNamed) || placesOf(failures, path).length > 0;
}

function weakensTest(failures: Failures, { kind, test, span, path: now, from }: Suspect): boolean {
  const paths = from === undefined ? [now] : [from, now];
  return paths.some((path) => {
    const isNamed = (failure: string) => test !== undefined && namesTest(failure, test, path);
    if (kind === "focused")
      return fileHasFailed(failures, path) && !(failures.tests.length > 0 && failures.tests.every(isNamed));
    if (failures.tests.some(isNamed)) return true;
    if (kind === "file_deleted" || (kind === "skipped" && !test && !span)) return fileHasFailed(failures, path);
    // Lines move as a file is edited, so they decide only where there is no name to go by.
    if (!span || (test !== undefined && languageOf(path) !== "ruby")) return false;
    return placesOf(failures, path).some(({ line = 0 }) => line >= span[0] && line <= span[1]);
  });
}

/** Whether this change is to the very test that a runner named as `failure`. */
export function changesTest({ test, path, from }: Suspect, failure: string): boolean {
  return test !== undefined && [from ?? path, path].some((file) => namesTest(failure, test, file));
}

/** Whether this change weakens the checks, given what has failed. */
export function weakens(failures: Failures, suspect: Suspect): boolean {
  const { what, after, mentions } = suspect;
  if (what === undefined) return weakensTest(failures, suspect);
  if (after === undefined) return true;
  const failed = [
    ...(after === "static" ? [] : [...failures.tests, ...failures.places]),
    ...(after === "tests" ? [] : failures.static),
  ];
  return failed.some((failure) => !mentions || mentions.some((name) => hasWord(failure, name)));
}
