import { XMLParser, XMLValidator } from "fast-xml-parser";
import { type CheckReading, numbered, reading } from "./shared/reading";

/** The XML is well formed, and of some other kind. */
export class NotJunitError extends Error {}

type Element = Record<string, unknown>;

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: "@",
  removeNSPrefix: true,
  parseTagValue: false,
  htmlEntities: true,
  stopNodes: ["*.system-out", "*.system-err", "*.failure", "*.error", "*.flakyFailure", "*.flakyError"],
});

function children(parent: Element, tag: string): Element[] {
  if (!(tag in parent)) return [];
  return [parent[tag]].flat().map((child) => (typeof child === "object" && child ? (child as Element) : {}));
}

const attribute = (element: Element, name: string) => String(element[`@${name}`] ?? "").trim();
const count = (element: Element, name: string) => Math.max(0, Number.parseInt(attribute(element, name), 10) || 0);
const suitesIn = (parent: Element) => [...children(parent, "testsuites"), ...children(parent, "testsuite")];
const allSuites = (parent: Element): Element[] => suitesIn(parent).flatMap((suite) => [suite, ...allSuites(suite)]);
const hasFailure = (element: Element) => "failure" in element || "error" in element;

const statusOf = (test: Element) => ["status", "result"].map((name) => attribute(test, name).toLowerCase());

function outcomeOf(test: Element): "passed" | "failed" | "skipped" {
  const says = (words: RegExp) => statusOf(test).some((status) => words.test(status));
  if (hasFailure(test) || says(/^(?:fail(?:ed|ure)?|error(?:ed)?|broken|timed?[ _-]?out)$/)) return "failed";
  return "skipped" in test || says(/^(?:not[ _-]?run|skip(?:ped)?|disabled|ignored|pending)$/) ? "skipped" : "passed";
}

/** A test that comes again in its suite after a failure is a retry. After a pass, it is another test of that name. */
function readTests(tests: Element[]) {
  const found = { passed: 0, skipped: 0, flaky: 0 };
  const failing = new Map<string, string>();
  for (const [index, test] of tests.entries()) {
    const place = ["classname", "name", "file", "line"].map((name) => attribute(test, name));
    const key = attribute(test, "name") ? JSON.stringify(place) : String(index);
    const outcome = outcomeOf(test);
    if (outcome === "failed") failing.set(key, nameOf(test));
    else found[outcome] += 1;
    if (outcome === "passed" && (failing.delete(key) || "flakyFailure" in test || "flakyError" in test))
      found.flaky += 1;
  }
  return { ...found, failing: [...failing.values()] };
}

function nameOf(test: Element): string {
  const name = attribute(test, "name") || "A test with no name";
  const owner = attribute(test, "classname");
  return owner && !name.startsWith(owner) ? `${owner} › ${name}` : name;
}

function parse(xml: string): Element {
  const text = xml.trim();
  if (text === "") throw new Error("The JUnit report is empty. Check that the test command wrote it.");
  if (text.slice(0, 20).includes("\0")) throw new Error("The JUnit report looks like UTF-16. Save it as UTF-8.");
  const valid = XMLValidator.validate(text);
  if (valid !== true) throw new Error(`The JUnit report is not valid XML (line ${valid.err.line}): ${valid.err.msg}`);
  try {
    return parser.parse(text);
  } catch (cause) {
    throw new Error(`The JUnit report could not be read: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
}

/** Counts and failing names from a JUnit XML report. Throws, naming the cause, when it is not one. */
export function readJunit(xml: string): CheckReading {
  const suites = allSuites(parse(xml));
  if (suites.length === 0)
    throw new NotJunitError("This XML is not a JUnit report: it has no <testsuites> or <testsuite>.");
  const found = { passed: 0, failed: 0, skipped: 0, flaky: 0 };
  const failing: string[] = [];
  let blocked = false;
  for (const suite of suites) {
    const tests = children(suite, "testcase");
    const before = failing.length;
    const own = readTests(tests);
    for (const key of ["passed", "skipped", "flaky"] as const) found[key] += own[key];
    for (const name of own.failing) failing.push(name);
    const errors = tests.flatMap((test) => children(test, "error"));
    blocked ||= errors.some((error) => attribute(error, "message") === "collection failure");
    if (hasFailure(suite)) failing.push(nameOf(suite));
    const named = failing.length - before;
    const isLeaf = suitesIn(suite).length === 0;
    // Some runners count a failure that belongs to no test case, such as a crash in set-up.
    const declared = isLeaf ? count(suite, "failures") + count(suite, "errors") : 0;
    const retried = tests.filter((test) => outcomeOf(test) === "failed").length;
    found.failed += named || Math.max(0, declared - retried);
    if (isLeaf && tests.length === 0) {
      const skipped = count(suite, "skipped") + count(suite, "disabled");
      found.skipped += skipped;
      found.passed += Math.max(0, count(suite, "tests") - declared - skipped);
    }
  }
  return reading({ tool: "JUnit", kind: "tests", ...found, failing: numbered(failing), blocked });
}
