import { captures, has, matches } from "../shared/lines";
import { numbered, type Reader, reading } from "../shared/reading";

const PACKAGE = /^(ok|FAIL|\?)\s+(\S+)\s+(\d+\.\d+s|\(cached\)|\[(?:no test files|build failed|setup failed)\])(.*)/;

/** A test fails whenever one of its subtests does, so only the innermost count. */
function innermost(names: string[]): string[] {
  const parents = new Set(names.map((name) => name.slice(0, Math.max(0, name.lastIndexOf("/")))));
  return names.filter((name) => !parents.has(name));
}

export const readGoTest: Reader = (lines) => {
  const packages = matches(lines, PACKAGE);
  const tests = (result: string) => innermost(captures(lines, new RegExp(`^ *--- ${result}: (\\S+) \\(\\d`)));
  const failedTests = tests("FAIL");
  if (packages.length === 0 && failedTests.length === 0) return null;

  const failedPackages = packages.filter(([, result]) => result === "FAIL");
  const blocked = failedPackages.some(([, , , note]) => note?.endsWith("failed]"));
  const compileErrors = blocked ? matches(lines, /^(\S+\.go):\d+:\d+: (.*)/) : [];
  const named = numbered([...compileErrors.map(([, file, message]) => `${file}: ${message}`), ...failedTests]);
  const failing = named.length > 0 ? named : failedPackages.map(([, , name]) => name ?? "");

  // Only -v lists the tests that pass. Without it, all that is known is whether any ran.
  const verbose = has(lines, /^=== RUN /);
  const noneRan = packages.every(([, result, , , rest]) => result === "?" || rest?.includes("[no tests to run]"));
  return reading({
    tool: "go test",
    kind: "tests",
    passed: verbose ? tests("PASS").length : noneRan && failing.length === 0 ? 0 : null,
    skipped: verbose ? tests("SKIP").length : null,
    failing,
    blocked,
  });
};
