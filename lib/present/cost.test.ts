import { expect, test } from "vitest";
import { formatCost } from "./cost";

test.each([
  [2.1, false, false, "$2.10"],
  [2.1, true, false, "about $2.10"],
  [2.1, true, true, "over $2.10"],
  [0.001, true, false, "<$0.01"],
  [0.001, true, true, null],
  [null, false, true, null],
])("%s, estimated %s and partial %s, reads %s", (usd, estimated, partial, words) => {
  expect(formatCost({ usd, estimated, partial })).toBe(words);
});
