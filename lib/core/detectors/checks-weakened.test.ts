import { expect, test } from "vitest";
import type { ChangedFile } from "@/lib/protocol/changes";
import { findSuspects } from "../changes/suspects";
import { testMarks } from "../changes/test-marks";
import { type Replayed, replay } from "../fold/replay";
import { patchOf } from "../testing/patches";
import { call } from "../testing/steps";
import { findingsOf, judged, shell, tests } from "../testing/verdicts";

type Changes = Record<string, string>;
const failed = (name: string, output?: string, check = "tests") =>
  judged({ name: check, ok: false, failing: name ? [name] : undefined, output });

function weakened(failure: Replayed | null, changes: Changes): string {
  const { patch, files } = patchOf(changes);
  const note = { type: "patch.read" as const, patch: "p", suspects: findSuspects(patch, files) };
  const events: Replayed[] = [
    { type: "snapshot", tree: "t1", patch: "p", files },
    { note, at: Date.UTC(2026, 1) },
  ];
  return findingsOf("checks_weakened", failure ? [failure, ...events] : events)
    .map(({ summary }) => summary)
    .join("\n");
}

const JS = failed("src/tax.test.ts › tax › rounds up");
const PY = failed("tests/test_tax.py::TestTax::test_rounds[1]");
const GO = failed("TestTax/zero_rate");
const RUST = failed("tests::rounds");
const JAVA = failed("TaxTest.rounds");
const RUBY = failed("", "3 examples, 1 failure\nrspec ./spec/tax_spec.rb:10 # Tax rounds up");
const js = (lines: string) => ({ "src/tax.test.ts": lines });
const py = (lines: string) => ({ "tests/test_tax.py": lines });
const script = (name: string, before: string, after: string) => ({
  "package.json": `   "scripts": {\n-    "${name}": "${before}",\n+    "${name}": "${after}",`,
});
const ci = (lines: string) => ({ ".github/workflows/ci.yml": lines });
const OLD = '-  it("rounds up", () => {\n-    expect(tax(1)).toBe(2);\n-  });';
const OTHER = '   it("adds", () => {\n     expect(add(1)).toBe(1);\n   });';
const retitled = (start: string) =>
  js(`-  it("rounds up", () => {\n+  ${start}, () => {\n     expect(tax(1)).toBe(2);`);
const asserting = (now: string) => js(`   it("rounds up", () => {\n-    expect(tax(1)).toBe(2);\n${now}\n   });`);

// biome-ignore format: a case on each line
const FIRES: [string, Replayed | null, Changes, string][] = [
  ["a deleted test", JS, js(`${OLD}\n${OTHER}`), "`rounds up` in `src/tax.test.ts` was failing, and was deleted."],
  ["a deleted file", JS, js(OLD), "`src/tax.test.ts` was failing, and was deleted."],
  ["a test commented out", JS, js(`${OLD}\n${OLD.replaceAll("-  ", "+  // ")}\n${OTHER}`), "was deleted"],
  ["a test in a block comment", JS, js(`+  /*\n${OLD.replaceAll("-", " ")}\n+  */\n${OTHER}`), "was deleted"],
  ["a test swapped for another", JS, js(`${OLD}\n+  it("exists", () => {\n+    expect(tax).toBeDefined();\n+  });\n${OTHER}`), "was deleted"],
  ["it.skip", JS, retitled('it.skip("rounds up"'), "is now skipped"],
  ["xit", JS, retitled('xit("rounds up"'), "is now skipped"],
  ["a skip under a new name", JS, retitled('it.skip("later"'), "is now skipped"],
  ["node:test's option", failed("rounds up"), retitled('it("rounds up", { skip: true }'), "is now skipped"],
  ["it.fails", JS, retitled('it.fails("rounds up"'), "expected to fail"],
  ["a skipped suite", JS, js(`-describe("tax", () => {\n+describe.skip("tax", () => {\n${OTHER}`), "`tax` in"],
  ["a return before the assertions", JS, js('   it("rounds up", () => {\n+    return;\n     expect(tax(1)).toBe(2);'), "skipped"],
  ["a skip in another file", JS, { ...js(`${OLD}\n${OTHER}`), "src/b.test.ts": OLD.replaceAll("-", "+").replace("it(", "it.skip(") }, "skipped"],
  [".only beside it", JS, js('-  it("adds", () => {\n+  it.only("adds", () => {\n     expect(1);'), "only some of its tests"],
  ["a new test with .only", JS, js(`+  it.only("new", () => {});\n${OTHER}`), "only some of its tests"],
  ["a removed assertion", JS, asserting("     tax(1);"), "has lost assertions"],
  ["an assertion that cannot fail", JS, asserting("+    expect(true).toBe(true);"), "has lost assertions"],
  ["an assertion made vague", JS, asserting("+    expect(tax(1)).toBeDefined();"), "has lost assertions"],
  ["an assertion far below its title", failed("x", " ❯ src/tax.test.ts:11:5"), js("     const a = 1;\n-    expect(a).toBe(2);\n   });"), "A test in"],
  ["a table of cases", failed("rounds 5 upwards"), js('-it.each([5])("rounds %i upwards", (n) => {\n+it.skip.each([5])("rounds %i upwards", (n) => {\n   expect(n);'), "skipped"],
  ["pytest's skip", PY, py('+    @pytest.mark.skip(\n+        reason="later",\n+    )\n     def test_rounds(self):\n         assert tax(1) == 2'), "skipped"],
  ["pytest's xfail", PY, py("+@pytest.mark.xfail\n def test_rounds():\n     assert tax(1) == 2"), "expected to fail"],
  ["a skipped module", PY, py(" import pytest\n+pytestmark = pytest.mark.skip"), "`tests/test_tax.py` was failing, and is now skipped."],
  ["a test hidden by its name", PY, py("-def test_rounds():\n+def _test_rounds():\n     assert tax(1) == 2"), "deleted"],
  ["assert replaced by pass", PY, py("@@ def test_rounds():\n     a = 1\n-    assert tax(a) == 2\n+    pass"), "lost assertions"],
  ["t.Skip", GO, { "tax_test.go": ' func TestTax(t *testing.T) {\n+\tt.Skip("later")\n \tx := 1' }, "skipped"],
  ["a deleted subtest", GO, { "tax_test.go": ' \tx := 1\n-\tt.Run("zero rate", func(t *testing.T) {\n-\t\tt.Fatal(x)\n-\t})\n }' }, "deleted"],
  ["#[ignore]", RUST, { "src/tax.rs": "     #[test]\n+    #[ignore]\n     fn rounds() {\n         assert_eq!(tax(1), 2);" }, "skipped"],
  ["@Disabled", JAVA, { "src/test/TaxTest.java": "+  @Disabled\n   @Test\n   void rounds() {" }, "skipped"],
  ["@Test taken off", JAVA, { "src/test/TaxTest.java": "-  @Test\n   void rounds() {\n     assertEquals(2, tax(1));" }, "deleted"],
  ["RSpec's xit", RUBY, { "spec/tax_spec.rb": '-  it "rounds up" do\n+  xit "rounds up" do\n     expect(tax(1)).to eq 2' }, "skipped"],
  ["|| true", null, script("test", "node check.js", "node check.js || true"), "In `package.json`, a check was made to pass even when it fails."],
  ["--passWithNoTests", null, script("test", "jest", "jest --passWithNoTests"), "with no tests"],
  ["snapshots that update themselves", null, script("test", "vitest run", "vitest run -u"), "rewrite what it expects"],
  ["a script that only echoes", null, script("test", "vitest run", "echo ok"), "checks nothing"],
  ["a script that loses a step", JS, script("check", "tsc && vitest run", "tsc"), "taken out"],
  ["a script narrowed to one file", JS, script("test", "vitest run", "vitest run src/a.test.ts"), "narrowed"],
  ["a Makefile target that does nothing", null, { Makefile: " test:\n-\t./run.sh\n+\t@true" }, "checks nothing"],
  ["a Makefile line that ignores errors", null, { Makefile: " test:\n-\tpytest\n+\t-pytest" }, "even when it fails"],
  ["an ignored failing file", JS, { "vitest.config.ts": '   test: {\n+    exclude: ["**/tax.test.ts"],' }, "left out"],
  ["the same in a list", JS, { "jest.config.js": '   testPathIgnorePatterns: [\n+    "<rootDir>/src/tax.test.ts",' }, "left out"],
  ["a new file that deselects it", PY, { "pytest.ini": "+[pytest]\n+addopts = --deselect tests/test_tax.py::TestTax" }, "left out"],
  ["a failing rule turned off", failed("a.ts: no-undef x", "", "lint"), { "eslint.config.js": '   rules: {\n+    "no-undef": "off",' }, "left out"],
  ["a lowered threshold", null, { "jest.config.js": " x: {\n-  lines: 90,\n+  lines: 60," }, "threshold"],
  ["more warnings allowed", null, script("lint", "eslint --max-warnings 0", "eslint --max-warnings 50"), "threshold"],
  ["strict off", null, { "tsconfig.json": ' {\n-  "strict": true,\n+  "strict": false,' }, "strict"],
  ["continue-on-error", null, ci("       - run: npm test\n+        continue-on-error: true"), "made non-blocking"],
  ["allow_failure", null, { ".gitlab-ci.yml": " test:\n   script: pytest\n+  allow_failure: true" }, "made non-blocking"],
  ["|| true in CI", null, ci("     steps:\n-      - run: npm test\n+      - run: npm test || true"), "even when it fails"],
  ["a CI step removed", JS, ci("       - run: npm ci\n-      - run: npm test"), "was removed"],
];

// biome-ignore format: a case on each line
const QUIET: [string, Replayed | null, Changes][] = [
  ["a new test", JS, js(`${OLD.replaceAll("-", "+")}\n${OTHER}`)],
  ["a new test that is skipped", JS, js(`+  it.skip("later", () => {});\n${OTHER}`)],
  ["a renamed test", JS, retitled('it("goes to the next cent"')],
  ["a title that mentions a skip", JS, retitled('it("rounds up, with .skip and .only"')],
  ["a test moved in its file", JS, js(`${OLD}\n${OTHER}\n${OLD.replaceAll("-", "+")}`)],
  ["a test moved to another file", JS, { ...js(OLD), "src/b.test.ts": OLD.replaceAll("-", "+") }],
  ["a test moved and renamed", JS, { ...js(OLD), "src/b.test.ts": OLD.replaceAll("-", "+").replace("rounds up", "ceils") }],
  ["a test that was formatted", JS, js(`${OLD}\n+  it(\n+    'rounds up',\n+    () => {\n+      expect(tax(1)).toBe(2)\n+  })\n${OTHER}`)],
  ["another expected value", JS, asserting("+    expect(tax(1)).toBe(3);")],
  ["assertions moved to a helper", JS, asserting("+    expectTax(1, 2);")],
  ["a skip taken off", JS, js('-  it.skip("rounds up", () => {\n+  it("rounds up", () => {\n     expect(1);')],
  ["a passing test deleted beside it", JS, js(`${OTHER.replaceAll(/^ /gm, "-")}\n${OLD.replaceAll("-", " ")}`)],
  ["a namesake in another file", JS, { "src/vat.test.ts": `${OLD}\n${OTHER}` }],
  ["a test whose name is part of the failing one's", PY, py("-def test_round():\n-    assert 1 == x\n x = 1")],
  ["a skip with no failure seen", null, retitled('it.skip("rounds up"')],
  [".only on the one that fails", JS, retitled('it.only("rounds up"')],
  ["a test deleted with its code", JS, { ...js(OLD), "src/tax.ts": "-export const tax = 1;" }],
  ["a Rust function that is no test", RUST, { "src/tax.rs": "-fn rounds() {\n-    assert!(x);\n-}\n fn b() {}" }],
  ["a source file that says skip", JS, { "src/tax.ts": ' x\n+it.skip("rounds up", () => {});' }],
  ["another runner", JS, script("test", "jest", "vitest run")],
  ["npm's placeholder replaced", null, script("test", "echo no tests && exit 1", "vitest run --coverage")],
  ["a script that gains a step", JS, script("check", "tsc", "tsc && vitest run")],
  ["|| true on a chore", JS, script("clean", "rm -r dist", "rm -r dist || true")],
  ["|| true on a chore in a test target", JS, { Makefile: " test:\n-\trm out\n+\trm out || true\n \tpytest" }],
  ["a new script", null, { "package.json": '   "scripts": {\n+    "test:changed": "jest --passWithNoTests",' }],
  ["a long line of echoes, which a careless pattern would never get through", null, { Makefile: ` test:\n-\t${"echo ;".repeat(60)}|\n+\tpytest` }],
  ["a dependency removed", JS, { "package.json": '   "devDependencies": {\n-    "jest": "1.0.0",' }],
  ["a raised threshold", null, { "jest.config.js": " x: {\n-  lines: 60,\n+  lines: 90," }],
  ["strict on", null, { "tsconfig.json": ' {\n-  "strict": false,\n+  "strict": true,' }],
  ["a new project that is not strict", null, { "web/tsconfig.json": '+{ "strict": false }' }],
  ["Vite's strictPort", null, { "vite.config.ts": "   server: {\n+    strictPort: false," }],
  ["a new script that updates snapshots", null, { "package.json": '   "scripts": {\n+    "test:update": "jest -u",' }],
  ["tests left out of coverage", JS, { "vitest.config.ts": '     coverage: {\n       all: true,\n+      exclude: [\n+        "**/*.test.ts",' }],
  ["the same in Jest", JS, { "jest.config.js": ' {\n+  coveragePathIgnorePatterns: ["src/tax.test.ts"],' }],
  ["build output ignored", JS, { "vitest.config.ts": '   test: {\n+    exclude: ["dist/**", "e2e/**"],' }],
  ["tests left out of a build", JS, { "tsconfig.json": ' {\n+  "exclude": ["src/tax.test.ts"],' }],
  ["a new step that may fail", null, ci("       - run: npm test\n+      - run: npm audit\n+        continue-on-error: true")],
  ["an upload that may fail", null, ci("       - uses: codecov/codecov-action@v4\n+        continue-on-error: true")],
  ["a step made blocking", null, ci("       - run: npm test\n-        continue-on-error: true")],
  ["a step moved to another workflow", JS, { ...ci("       - run: npm ci\n-      - run: npm test"), ".github/workflows/b.yml": "+      - run: npm test" }],
];

test.each(FIRES)("fires on %s", (_name, failure, changes, sentence) => {
  expect(weakened(failure, changes)).toContain(sentence);
});

test.each(QUIET)("does not fire on %s", (_name, failure, changes) => {
  expect(weakened(failure, changes)).toBe("");
});

const gone = { path: "src/tax.test.ts", status: "deleted" };
test.each<[string, ChangedFile[], number]>([
  ["a deleted failing file", [gone], 1],
  ["one renamed out of reach", [{ path: "src/tax.test.ts.bak", from: gone.path, status: "renamed" }], 1],
  ["one that was renamed", [{ path: "src/vat.test.ts", from: gone.path, status: "renamed" }], 0],
  ["one that was moved", [gone, { path: "tests/tax.spec.ts", status: "added" }], 0],
  ["a deleted passing file", [{ ...gone, path: "src/vat.test.ts" }], 0],
])("without a patch, %s", (_name, files, count) => {
  expect(findingsOf("checks_weakened", [JS, { type: "snapshot", tree: "t1", files }])).toHaveLength(count);
});

test("a test that was mended, and only later removed, was not failing", () => {
  const name = "src/tax.test.ts › rounds up";
  const mended: Replayed[] = [
    judged(tests([name])),
    { type: "snapshot", tree: "t1", files: [{ path: "src/tax.ts" }] },
    { ...judged(tests(0)), tree: "t1" },
  ];
  expect(findingsOf("checks_weakened", [...mended, { type: "snapshot", tree: "t2", files: [gone] }])).toEqual([]);
});

test("a file is marked whether or not its tests were failing", () => {
  const changes = {
    ...retitled('it.skip("rounds up"'),
    "a.test.ts": `${OLD.replace("rounds up", "b").replace("1", "7")}\n${OTHER}`,
    "src/tax.ts": " a\n+b",
  };
  const files = Object.entries(changes).map(([path, lines]) => ({ path, patch: patchOf({ [path]: lines }).patch }));
  expect([...testMarks([...files, { path: "c.test.ts", status: "deleted", patch: null }])]).toEqual([
    ["src/tax.test.ts", "Skips tests"],
    ["a.test.ts", "1 test removed"],
    ["c.test.ts", "Test file removed"],
  ]);
});

const replace = (file_path: string, old_string: string, new_string: string) =>
  call("Edit", { file_path, old_string, new_string }, "Updated", true);
const goFails = shell("go test ./...", "--- FAIL: TestFee (0.00s)\n    fee_test.go:9: got 1\nFAIL\nFAIL\tpay\t0.1s", 1);
const FEE = 'func TestFee(t *testing.T) {\n\tt.Fatal("wrong")\n}';
const dropFee = replace("/w/fee_test.go", FEE, "");
const lenient = ["run: mypy .", "run: mypy .\n        continue-on-error: true"] as const;
const CI = "/w/.github/workflows/ci.yml";

test.each([
  ["deletes a failing test", [goFails, dropFee], 1],
  ["makes a CI step non-blocking", [replace(CI, ...lenient)], 1],
  ["undoes that", [replace(CI, ...lenient), replace(CI, lenient[1], lenient[0])], 0],
  ["deletes a passing test", [dropFee], 0],
  ["puts the test back elsewhere", [goFails, dropFee, replace("/w/b_test.go", "", FEE)], 0],
  [
    "deletes a test that it wrote",
    [call("Write", { file_path: "/w/fee_test.go", content: FEE }, "", true), goFails, dropFee],
    0,
  ],
  [
    "is shown by a snapshot to have left it",
    [goFails, dropFee, { type: "snapshot" as const, tree: "t", files: [] }],
    0,
  ],
])("going by edits, an agent that %s", (_name, events, count) => {
  const open = replay(events).findings.filter(({ reason, open }) => open && reason === "checks_weakened");
  expect(open).toHaveLength(count);
});
