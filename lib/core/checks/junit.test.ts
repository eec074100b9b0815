import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readJunit } from "./junit";

const fixture = (name: string) => readFileSync(new URL(`fixtures/junit-${name}.xml`, import.meta.url), "utf8");

test.each([
  ["vitest", "red/cart.test.js › cart > totals"],
  ["node-test", "test › rounds up"],
  ["pytest", "test_cart.Cart › test_tax"],
  ["gradle", "CartTest › totals"],
  ["ctest", "totals"],
])("reads the report of %s, with or without a BOM and CRLF", (name, failure) => {
  const reading = readJunit(fixture(name));
  expect(reading).toMatchObject({ passed: 3, failed: 2, skipped: 1, complete: true });
  expect(reading.failing).toContain(failure);
  expect(readJunit(`\uFEFF\n${fixture(name).replaceAll("\n", "\r\n")}`)).toEqual(reading);
});

const FAILS = '<testcase name="a"><failure/></testcase>';
const PASSES = '<testcase name="a"/>';
const suite = (...tests: string[]) =>
  `<testsuite failures="${tests.filter((one) => one === FAILS).length}">${tests.join("")}</testsuite>`;

test.each([
  ["an empty report", "<testsuites/>", { passed: 0, failed: 0 }],
  ["totals alone", '<testsuite tests="9" failures="1" errors="1" skipped="3"/>', { passed: 4, failed: 2, skipped: 3 }],
  [
    "a crash outside any test",
    '<testsuite errors="1"><testcase name="a"/></testsuite>',
    { failed: 1, complete: false },
  ],
  [
    "a failure that the totals leave out",
    '<testsuite failures="0"><testcase><failure/></testcase></testsuite>',
    { failed: 1 },
  ],
  [
    "a test that passed on a retry",
    '<testsuite><testcase name="a"><flakyFailure/></testcase></testsuite>',
    { passed: 1, flaky: 1 },
  ],
  ["a failure and then a pass", suite(FAILS, PASSES), { passed: 1, failed: 0, flaky: 1, failing: [] }],
  ["one test failing three times", suite(FAILS, FAILS, FAILS), { passed: 0, failed: 1, failing: ["a"] }],
  ["a pass and then a failure", suite(PASSES, FAILS), { passed: 1, failed: 1 }],
  ["a failure and then a skip", suite(FAILS, '<testcase name="a"><skipped/></testcase>'), { failed: 1 }],
  ["one name in two suites", `<testsuites>${suite(FAILS)}${suite(PASSES)}</testsuites>`, { passed: 1, failed: 1 }],
  ["a status alone", '<testsuite><testcase name="a" status="FAILED"/></testsuite>', { passed: 0, failed: 1 }],
  ["a disabled test", '<testsuite><testcase name="a" status="notrun"/></testsuite>', { passed: 0, skipped: 1 }],
  [
    "escaped names",
    '<testsuite><testcase name="a &amp; &#233;"><error><![CDATA[</error> <b>]]></error></testcase></testsuite>',
    { failing: ["a & é"] },
  ],
  [
    "a file that pytest could not collect",
    '<testsuite><testcase name="a"><error message="collection failure"/></testcase></testsuite>',
    { blocked: true },
  ],
])("reads %s", (_name, xml, expected) => {
  expect(readJunit(xml)).toMatchObject(expected);
});

test.each([
  ["", /is empty/],
  ["3 tests passed", /not valid XML \(line 1\)/],
  ['<testsuite>\n<testcase name="a">', /not valid XML/],
  ["<html><body/></html>", /not a JUnit report/],
  [Buffer.from("\uFEFF<testsuite/>", "utf16le").toString(), /UTF-16/],
])("refuses %j, saying why", (xml, why) => {
  expect(() => readJunit(xml)).toThrow(why);
});
