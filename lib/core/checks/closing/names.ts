import { captures } from "../shared/lines";

/** Ways to name a failed test on one line, without its time or line number. */
const FAILED_TEST = [
  // RSpec
  /^rspec \S+ # (.+)/,
  // Bun
  /^\(fail\) (.+?)(?: \[[\d.]+m?s\])?$/,
  // Deno
  /^(\S.*) \.\.\. FAILED \(/,
  // nextest
  /^ +FAIL \[ *[\d.]+s\] (?:\([ \d/]+\) )?(.+)/,
  // GoogleTest
  /^\[ {2}FAILED {2}\] (\S+\.\S+)$/,
  // dotnet
  /^ {2}Failed (\S.*) \[[^[]*s\]$/,
  // PHPUnit
  /^\d+\) (\S+::.+)/,
  // minitest
  /^(\S+#test_.*?)(?: \[\S+\])?:$/,
  // ExUnit
  /^ +\d+\) ((?:doc)?test .+)/,
  // AVA, bats in a terminal, and others that mark with a cross
  /^ *[✗✘✖] (?:\[fail\]: )?(.+?)(?: \([\d.]+ ?m?s\))?$/,
];

/** A pattern that finds more names than there are failures has matched something else. */
export function failureNames(lines: string[], failed: number): string[] {
  if (failed === 0) return [];
  for (const pattern of FAILED_TEST) {
    const names = new Set(captures(lines, pattern));
    if (names.size > 0 && names.size <= failed) return [...names];
  }
  return [];
}
