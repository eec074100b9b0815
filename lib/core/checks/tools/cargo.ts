import { captures, has, tally } from "../shared/lines";
import { numbered, type Reader, reading } from "../shared/reading";

function compileErrors(lines: string[]): string[] {
  return lines.flatMap((line, index) => {
    const error = /^error(?:\[(E\d+)\])?: (.*)/.exec(line);
    const file = error && /^ *--> (\S.*?):\d+:\d+$/.exec(lines[index + 1] ?? "")?.[1];
    return error && file ? [`${file}: ${error[1] ? `${error[1]} ` : ""}${error[2]}`] : [];
  });
}

/** The test harness lists its failures by name under the last "failures:" heading. */
function failedTests(lines: string[]): string[] {
  const names: string[] = [];
  let listing = false;
  for (const line of lines) {
    if (listing && /^ {4}\S/.test(line)) names.push(line.replace(/ \(line \d+\)$/, ""));
    else listing = line === "failures:";
  }
  return names;
}

export const readCargo: Reader = (lines) => {
  if (has(lines, /^error: could not compile `/)) {
    const failing = numbered(compileErrors(lines));
    // The library and its tests are compiled apart, and each counts the errors that they share.
    const counts = captures(lines, /^error: could not compile .* due to (\d{1,9}) previous error/).map(Number);
    const failed = counts.reduce((most, count) => Math.max(most, count), Math.max(1, failing.length));
    return reading({ tool: "cargo", kind: "build", failed, failing, blocked: true });
  }
  const results = captures(lines, /^test result: (?:ok|FAILED)\. (\d+ passed; .*)/);
  if (results.length === 0) {
    const built = has(lines, /^ +Finished `?(?:dev|release)`? .*target\(s\) in /);
    return built && !has(lines, /^ +Running /) ? reading({ tool: "cargo", kind: "build" }) : null;
  }
  return reading({
    tool: "cargo",
    kind: "tests",
    passed: tally(results, "passed"),
    failed: tally(results, "failed"),
    skipped: tally(results, "ignored"),
    failing: failedTests(lines),
  });
};
