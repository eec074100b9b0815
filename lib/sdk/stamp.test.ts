import { expect, test } from "vitest";
import { LIMITS } from "../protocol/limits";
import { serialize, stamp } from "./stamp";

test("orders events of the same millisecond, and leaves a sender's own stamps alone", () => {
  const [first, second] = [stamp({}), stamp({})];
  expect(second.seq).toBeGreaterThan(first.seq);
  expect(second.id).not.toBe(first.id);
  expect(stamp({ id: "a", at: 5 })).toEqual({ id: "a", at: 5 });
});

test("writes cycles, big integers and errors, and keeps a value that only occurs twice", () => {
  const twice = { n: 1n };
  const input = { a: twice, b: twice, error: new Error("boom") };
  input.self = input;
  expect(JSON.parse(serialize({ input })).input).toEqual({
    a: { n: "1" },
    b: { n: "1" },
    error: expect.stringContaining("boom"),
    self: "[circular]",
  });
});

test("keeps the head and tail of a text that no body could hold", () => {
  const { output } = JSON.parse(serialize({ output: `start${"x".repeat(LIMITS.bodyBytes)}end` }));
  expect(output).toMatch(/^startx+\n\[… \d+ characters cut …\]\nx+end$/);
});

test("masks a secret that lies across the cut", () => {
  const last = "x".repeat(9990);
  const { output } = JSON.parse(
    serialize({ output: `${"x".repeat(LIMITS.bodyBytes)} DB_PASS=across7the7cut ${last}` }),
  );
  expect(output.endsWith(`[masked] ${last}`)).toBe(true);
});
