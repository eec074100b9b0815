import { expect, test } from "vitest";
import { call, edits, findingsOf, historyOf, openAfter, passes, reads, spaced, times } from "../testing/steps";

const lap = (length: number) => times(length, (n) => reads(`src/${n}.ts`));

test.each([2, 3, 5, 10])("gives one finding for a cycle of %i steps, however long it goes on", (length) => {
  expect(historyOf(times(Math.max(3, 8 / length), () => lap(length)))).toEqual(["stuck cycling"]);
  expect(historyOf(times(30, () => lap(length)))).toEqual(["stuck cycling"]);
});

test("confirms a long cycle as its third lap begins", () => {
  expect(findingsOf(times(3, () => lap(10)))[0]?.raisedBy).toBe("e21");
});

test("sees a cycle across iterations", () => {
  expect(openAfter(times(4, (n) => [{ type: "iteration.started", n }, ...lap(3)]))).toEqual(["stuck cycling"]);
});

test("sees the same few calls in no fixed order", () => {
  const steps = [..."abcdbadcacbdcabd"].map((name) => reads(name));
  expect(openAfter(steps)).toEqual(["stuck cycling"]);
});

test("sees one request made in ever new words, with much the same answer", () => {
  const page = Array.from({ length: 50 }, (_, n) => `word${n}`).join(" ");
  const ask = (n: number) =>
    call("browser", `Please open the contact page and write to them, try ${n}`, `${page} ${n}`);
  expect(openAfter(times(8, ask))).toEqual(["stuck cycling"]);
});

test("names the calls", () => {
  expect(findingsOf(times(4, () => lap(2)))[0]?.summary).toBe(
    "The agent keeps going round the same 2 calls, with the same results: `read_file src/0.ts`, `read_file src/1.ts`.",
  );
});

const checks = ["lint", "types", "test", "build"].map((name) => passes(`npm run ${name}`, `${name} is clean`));

test.each([
  ["a second look at ten files", times(2, () => lap(10))],
  ["the same checks after each new edit", times(20, (n) => [edits("a.ts", n), ...checks])],
  [
    "iterations that each begin by reading the same files",
    times(6, (n) => [{ type: "iteration.started", n }, ...lap(7), edits("a.ts", n)]),
  ],
  ["the same calls with new results", times(20, (n) => [reads("a", `a is ${n}`), reads("b", `b is ${n}`)])],
  ["sleeping and looking", times(10, () => [passes("sleep 30", ""), passes("cat state", "building")])],
  [
    "a round made every few minutes",
    spaced(
      90_000,
      times(20, () => lap(3)),
    ),
  ],
  ["going back to a list between items", times(20, (n) => [reads("list"), reads(`item ${n}`)])],
])("says nothing of %s", (_name, steps) => {
  expect(historyOf(steps)).toEqual([]);
});

test("holds through one new step, and clears after several", () => {
  const circles = times(5, () => lap(3));
  expect(historyOf([...circles, reads("new"), ...circles])).toEqual(["stuck cycling"]);
  expect(historyOf([...circles, ...times(4, (n) => reads(`new ${n}`))])).toEqual(["stuck cycling (cleared)"]);
});
