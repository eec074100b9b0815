import { captures, has, matches, tally } from "../shared/lines";
import { type Reader, reading } from "../shared/reading";

/** `test`, `integrationTest` or `testDebugUnitTest`, but not `testClasses` or `compileTestKotlin`. */
const TEST_TASK = /^> Task (?:\S*:)(?:test|(?!compile|process|generate|clean)\w+Test)(?: ([A-Z-]+))?$/;

/** Gradle counts tests only when some fail. Of a pass, all that it says is whether a test task had any source. */
export const readGradle: Reader = (lines) => {
  const counts = captures(lines, /^(\d+ tests? completed, \d+ failed.*)/);
  if (counts.length > 0) {
    const [failed, skipped] = [tally(counts, "failed"), tally(counts, "skipped")];
    const passed = Math.max(0, tally(counts, "test", "tests") - failed - skipped);
    const failing = captures(lines, /^([^\s>].* > .*) FAILED$/).map((name) => name.replaceAll(" > ", " › "));
    return reading({ tool: "Gradle", kind: "tests", passed, failed, skipped, failing });
  }
  const tasks = matches(lines, TEST_TASK);
  if (tasks.length === 0 || !has(lines, /^BUILD SUCCESSFUL in /)) return null;
  const noneRan = tasks.every(([, outcome]) => outcome === "NO-SOURCE" || outcome === "SKIPPED");
  return reading({ tool: "Gradle", kind: "tests", passed: noneRan ? 0 : null, failed: 0 });
};
