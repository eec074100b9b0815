import { expect, test } from "vitest";
import { call, fails, historyOf, openAfter, times } from "../steps/scripted-steps";

const miss = (n: number) => call("web_search", { query: `topic ${n}` }, `No results found for "topic ${n}"`, true);
const hit = (n: number) => call("web_search", { query: `subject ${n}` }, `1. A page on subject ${n}`, true);

test.each([
  ["web searches", miss],
  ["greps that exit 1", (n: number) => fails(`grep -r name${n} src`, "")],
  ["empty lists", (n: number) => call("find_users", { name: `n${n}` }, { total: 0, results: [] }, true)],
  ["searches that throw", (n: number) => call("python", { code: `find(${n})` }, "Exception: No results found!", false)],
])("only warns of 60 distinct %s", (_name, search) => {
  expect(historyOf(times(60, search))).toEqual(["warning fruitless"]);
});

test("is stuck when the empty searches are being made again", () => {
  expect(openAfter([0, 1, 2, 3, 4, 5, 2, 0, 4, 1, 5, 3].map(miss))).toEqual(["stuck fruitless"]);
});

test("says nothing while some searches find something", () => {
  expect(historyOf(times(10, (n) => [...times(6, (m) => miss(n * 10 + m)), hit(n)]))).toEqual([]);
});

test("clears at the first match", () => {
  expect(historyOf([...times(10, miss), hit(0)])).toEqual(["warning fruitless (cleared)"]);
});
