import { expect, test } from "vitest";
import { formatTotal } from "./cost";

test.each([
  [1234.6, false, false, "$1,234.60"],
  [1234.6, true, false, "about $1,235"],
  [1234.6, true, true, "over $1,234"],
  [2.1, true, false, "about $2.10"],
  [null, false, true, null],
])("a total of %s (estimated: %s, partial: %s) reads %s", (usd, estimated, partial, words) => {
  expect(formatTotal({ usd, estimated, partial })).toBe(words);
});
