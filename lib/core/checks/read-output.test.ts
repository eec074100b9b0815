import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readCheckOutput } from "./read-output";

const FOLDER = new URL("fixtures/", import.meta.url);
const fixture = (name: string) => readFileSync(new URL(`${name}.txt`, FOLDER), "utf8");
const ALL = readdirSync(FOLDER)
  .filter((file) => file.endsWith(".txt"))
  .map((file) => file.slice(0, -4));

// The fixtures are the real tools' output, on a suite in which 3 tests pass, 2 fail and 1 is skipped.
test.each([
  ["vitest-red", "Vitest", "red/cart.test.js › cart › totals"],
  ["jest-red", "Jest", "cart › tax › rounds up"],
  ["mocha-red", "Mocha", "cart › tax › rounds up"],
  ["node-test-red", "node:test", "rounds up"],
  ["node-test-red-spec", "node:test", "rounds up"],
  ["playwright-red", "Playwright", "red/cart.test.js › cart › totals"],
  ["playwright-red-line", "Playwright", "red/cart.test.js › cart › totals"],
  ["pytest-red", "pytest", "test_cart.py::Cart::test_tax"],
  ["pytest-red-quiet", "pytest", "test_cart.py::Cart::test_tax"],
  ["unittest-red", "unittest", "test_cart.Cart.test_tax"],
  ["go-test-red-verbose", "go test", "TestTax/rounds_up"],
  ["cargo-red", "cargo", "cart::tax"],
  ["maven-red", "Maven", "CartTest.tax"],
])("%s gives its counts and names", (name, tool, failure) => {
  const reading = readCheckOutput(fixture(name));
  expect(reading).toMatchObject({ tool, kind: "tests", passed: 3, failed: 2, skipped: 1, blocked: false });
  expect(reading.failing).toHaveLength(2);
  expect(reading.failing).toContain(failure);
});

test.each([
  ["tsc-red", "types", 3, "src/tax.ts: TS2304 Cannot find name 'rate'."],
  ["tsc-red-pretty", "types", 3, "src/tax.ts: TS2304 Cannot find name 'rate'."],
  ["tsc-red-pretty-5", "types", 3, "src/tax.ts: TS2304 Cannot find name 'rate'."],
  ["mypy-red", "types", 2, 'cart.py: Name "rate" is not defined [name-defined]'],
  ["eslint-red", "lint", 3, "/app/cart.js: 'rate' is not defined no-undef"],
  ["eslint-max-warnings", "lint", 1, "/app/ok.js: Unexpected var, use let or const instead no-var"],
  ["biome-red", "lint", 3, "tax.js: format"],
  ["biome-red-colour", "lint", 3, "cart.js: lint/suspicious/noDebugger"],
  ["ruff-red", "lint", 3, "cart.py: F821 Undefined name `rate`"],
  ["ruff-red-concise", "lint", 3, "cart.py: F821 Undefined name `rate`"],
  ["go-test-red", "tests", 2, "TestTotals"],
])("%s names every failure", (name, kind, failed, failure) => {
  const reading = readCheckOutput(fixture(name));
  expect(reading).toMatchObject({ kind, failed, passed: null, complete: true, blocked: false });
  expect(reading.failing).toContain(failure);
});

test.each([
  ["bats", "rounds up"],
  ["bun", "rounds up"],
  ["ctest", "rounds_up"],
  ["deno", "totals"],
  ["dotnet", "CartTest.Totals"],
  ["gradle", "CartTest › totals"],
  ["minitest", "CartTest#test_totals"],
  ["nextest", "shop::red totals"],
  ["phpunit", "CartTest::test_totals"],
  ["qunit", "totals"],
  ["rspec", "cart totals"],
  ["tape", "totals"],
])("%s gives its counts and names", (runner, failure) => {
  const reading = readCheckOutput(fixture(`${runner}-red`));
  expect(reading).toMatchObject({ kind: "tests", passed: 3, failed: 2, skipped: 1, complete: true, sure: true });
  expect(reading.failing).toContain(failure);
});

test.each([
  ["ava-red", null, 2],
  ["bats-red-colour", 3, 2],
  ["jasmine-red", 3, 2],
  ["meson-red", 3, 2],
  ["test-unit-red", 3, 2],
  ["nextest-stopped", 3, 1],
  ["rspec-load-error", 0, 1],
  ["qunit-bail-out", 0, 1],
  // prove's total includes the skipped test, and uvu's leaves it out without saying how many failed.
  ["prove-red", 4, 2],
  ["uvu-red", 3, 1],
])("%s gives its counts", (name, passed, failed) => {
  expect(readCheckOutput(fixture(name))).toMatchObject({ kind: "tests", passed, failed });
});

const ending = (suffix: string) => ALL.filter((name) => name.endsWith(suffix));

test.each([...ending("-green"), "eslint-warnings"])("%s is a pass that checked something", (name) => {
  const reading = readCheckOutput(fixture(name));
  expect(reading).toMatchObject({ failed: 0, failing: [] });
  expect([2, null]).toContain(reading.passed);
});

test.each([...ending("-none"), ...ending("-skipped")])("%s ran no tests", (name) => {
  expect(readCheckOutput(fixture(name))).toMatchObject({ passed: 0, failed: 0 });
});

test.each(ending("-broken"))("%s did not compile or load", (name) => {
  const reading = readCheckOutput(fixture(name));
  expect(reading.blocked).toBe(true);
  expect(reading.failed).toBeGreaterThan(0);
});

describe.each(ALL)("%s", (name) => {
  const output = fixture(name);
  const whole = readCheckOutput(output);

  test("reads the same with CRLF, a BOM, colours or a banner", () => {
    expect(readCheckOutput(`\uFEFF${output.replaceAll("\n", "\r\n")}`)).toEqual(whole);
    expect(readCheckOutput(output.replace(/^.+$/gm, "\x1b[31m$&\x1b[0m"))).toEqual(whole);
    expect(readCheckOutput(`\n> shop@1.0.0 test\n> check\n\n${output}\nnpm error code 1\n`)).toEqual(whole);
  });

  test("keeps its counts in the last 4,000 characters", () => {
    const { passed, failed, skipped } = whole;
    expect(readCheckOutput(`${"noise\n".repeat(1000)}${output}`.slice(-4000))).toMatchObject({
      passed,
      failed,
      skipped,
    });
  });
});

test("a tail says that its names are incomplete", () => {
  const output = fixture("jest-red");
  const reading = readCheckOutput(output.slice(output.indexOf("rounds up", output.indexOf("●")) - 40));
  expect(reading).toMatchObject({ failed: 2, failing: ["cart › tax › rounds up"], complete: false });
});

test("Mocha's count survives a tail that has lost it", () => {
  const output = fixture("mocha-red");
  expect(readCheckOutput(output.slice(output.indexOf("AssertionError")))).toMatchObject({ failed: 2, complete: false });
});

test("names stay the same when code moves", () => {
  const output = fixture("tsc-red");
  expect(readCheckOutput(output.replace(/\(\d+,/g, "(77,"))).toEqual(readCheckOutput(output));
});

test("of several tools in one output, a failure is never lost to a pass", () => {
  expect(readCheckOutput(fixture("vitest-green") + fixture("tsc-red"))).toMatchObject({ kind: "types", failed: 3 });
  expect(readCheckOutput(fixture("biome-green") + fixture("jest-red"))).toMatchObject({ passed: 3, failed: 2 });
  expect(readCheckOutput(fixture("jest-red") + fixture("jest-green"))).toMatchObject({ passed: 5, failed: 2 });
});

test.each([
  ["docs/a.md:3: heading too long\ndocs/b.md:9:2: dead link\ndocs/b.md:12: warning: passive voice", 2, 2],
  ["C:\\rules\\a.yml:3: unknown key", 1, 1],
  ["rules/a.yml:3: unknown key\n\n12 violations in 4 files", 12, 1],
  ["Checked 80 pages\n1,204 broken issues", 1204, 0],
  ["Errors: 7, warnings: 30", 7, 0],
  ["3 of 40 rules failed", 3, 0],
  ["37/40 passed", 3, 0],
  ["FAIL links (3 ms)\nPASS titles\nFAIL dates", 2, 2],
])("a user's own tool: %j", (output, failed, names) => {
  const reading = readCheckOutput(output, { failed: true });
  expect([reading.failed, reading.failing.length]).toEqual([failed, names]);
  expect(readCheckOutput(output)).toBeNull();
});

test.each(["", "Segmentation fault", "Listening on localhost:3000 now", "12:30:01 gave up"])(
  "%j says nothing",
  (text) => {
    expect(readCheckOutput(text, { failed: true })).toBeNull();
  },
);

test.each([
  ["12 examples, 1 failure, 2 pending", 9, 1],
  ["Tests: 5, Assertions: 9, Failures: 1.", 4, 1],
  ["Failed!  - Failed:     1, Passed:     4, Skipped:     0, Total:     5", 4, 1],
  ["40 passed, 2 failed", 40, 2],
  ["0 tests, 0 failures", 0, 0],
  ["No tests executed!", 0, 0],
])("the closing line of another runner: %j", (output, passed, failed) => {
  expect(readCheckOutput(output)).toMatchObject({ kind: "tests", passed, failed });
});

test.each(["92/100 passed", "0 errors, 3 warnings", "Of the uploads, 2 failed and 9 passed review"])(
  "%j is no test summary",
  (text) => {
    expect(readCheckOutput(text)).toBeNull();
  },
);

describe.each(["@shop/NAME:test: ", "packages/NAME test: ", "NAME-1  | ", "[NAME] "])("behind %j", (prefix) => {
  const prefixed = (name: string, task: string) => fixture(name).replace(/^/gm, prefix.replace("NAME", task));

  test("every tool's counts are the same", () => {
    for (const name of ALL.filter((each) => !each.includes("colour") && !each.includes("-line"))) {
      const counts = (output: string) => [name, readCheckOutput(output)?.passed, readCheckOutput(output)?.failed];
      expect(counts(prefixed(name, "web"))).toEqual(counts(fixture(name)));
    }
  });

  test("interleaved tasks add up, and their failures stay apart", () => {
    const [web = [], api = []] = ["web", "api"].map((task) => prefixed("jest-red", task).split("\n"));
    const reading = readCheckOutput(web.flatMap((line, index) => [line, api[index]]).join("\n"));
    expect([reading.passed, reading.failed, new Set(reading.failing).size]).toEqual([6, 4, 4]);
  });
});

test("any splice of real output gives sane counts", () => {
  const piece = fc
    .tuple(fc.constantFrom(...ALL.map(fixture)), fc.nat(3000), fc.nat(3000))
    .map(([text, from, length]) => text.slice(from % text.length, (from % text.length) + length));
  fc.assert(
    fc.property(fc.array(fc.oneof(piece, fc.string({ unit: "binary" }))), (pieces) => {
      const reading = readCheckOutput(pieces.join(""), { failed: true });
      for (const count of [reading?.passed, reading?.failed, reading?.skipped]) {
        expect(Number.isSafeInteger(count ?? 0) && (count ?? 0) >= 0).toBe(true);
      }
      expect(reading?.failing.every((name) => name.length > 0 && name.length <= 200) ?? true).toBe(true);
    }),
    { seed: 7, numRuns: 500 },
  );
});
