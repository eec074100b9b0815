import { expect, test } from "vitest";
import { proofOf } from "./proof";

test.each([
  [{ quote: "a\nb\nExpected 200" }, []],
  [{ quote: "a" }, ["a", "b"]],
  [{ quote: "a\nb", dismissed: true }, ["a", "b"]],
])("beside the finding %j, a check names %j", (finding, names) => {
  const verdict = { subject: null, judge: null, checks: [{ name: "tests", ok: false, failing: ["a", "b"] }] };
  expect(proofOf({ findings: [{ open: true, ...finding }] }, [verdict]).checks[0].failing).toEqual(names);
});
