import { expect, test } from "vitest";
import { memoize } from ".";

function counted() {
  const asked: string[] = [];
  const lengthOf = memoize((text) => {
    asked.push(text);
    return text === "" ? null : text.length;
  });
  return { asked, lengthOf };
}

test("computes once for a short text, even where the answer is null", () => {
  const { asked, lengthOf } = counted();
  expect(["a", "", "a", "", "\ud83d😀"].map(lengthOf)).toEqual([1, null, 1, null, 3]);
  expect(asked).toEqual(["a", "", "\ud83d😀"]);
});

test("keeps neither a long text nor any number of short ones", () => {
  const { asked, lengthOf } = counted();
  const long = "x".repeat(65);
  expect([long, long].map(lengthOf)).toEqual([65, 65]);
  expect(asked).toHaveLength(2);
  for (let n = 0; n <= 2000; n++) lengthOf(`${n}`);
  expect(lengthOf("0")).toBe(1);
  expect(asked.filter((text) => text === "0")).toHaveLength(2);
});
