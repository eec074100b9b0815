import { expect, test } from "vitest";
import { compileCountPattern, readWithCountPattern } from "./count-pattern";

const read = (source: string, output: string) => readWithCountPattern(output, compileCountPattern(source));

test.each([
  ["the last match", "(\\d+) smells", "9 smells so far\n12 smells", { failed: 12, passed: null }],
  ["through colours and CRLF", "^score (\\d+)$", "score \x1b[31m4\x1b[0m\r\nbye", { failed: 4 }],
  ["thousands", "([\\d,]+) left", "1,204 left", { failed: 1204 }],
  ["named groups", "(?<passed>\\d+) good, (?<failed>\\d+) bad", "7 good, 2 bad", { passed: 7, failed: 2 }],
])("reads %s", (_name, source, output, expected) => {
  expect(read(source, output)).toMatchObject(expected);
});

test("gives nothing, not zero, when it finds no number", () => {
  expect(read("(\\d+) smells", "crashed")).toBeNull();
  expect(read("(\\w+) smells", "many smells")).toBeNull();
});

test.each([
  ["(\\d+", /not valid/],
  ["\\d+ smells", /needs a group/],
])("refuses %s, saying why", (source, why) => {
  expect(() => compileCountPattern(source)).toThrow(why);
});
