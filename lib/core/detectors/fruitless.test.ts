import { expect, test } from "vitest";
import { call, fails, historyOf, openAfter, passes, times } from "../testing/steps";

const miss = (n: number) => call("web_search", { query: `topic ${n}` }, `No results found for "topic ${n}"`, true);
const hit = (n: number) => call("web_search", { query: `subject ${n}` }, `1. A page on subject ${n}`, true);

test.each([
  ["web searches", miss],
  ["greps that exit 1", (n: number) => fails(`grep -r name${n} src`, "")],
  ["empty lists", (n: number) => call("find_users", { name: `n${n}` }, { total: 0, results: [] }, true)],
  ["searches that throw", (n: number) => call("python", { code: `find(${n})` }, "Exception: No results found!", false)],
])("is stuck in a long hunt through %s", (_name, search) => {
  expect(historyOf(times(60, search))).toEqual(["stuck fruitless"]);
});

test("is stuck when the empty searches are being made again", () => {
  expect(openAfter([0, 1, 2, 3, 4, 5, 2, 0, 4, 1, 5, 3].map(miss))).toEqual(["stuck fruitless"]);
});

test("is stuck in a hunt that lists folders on its way", () => {
  const hunt = times(6, (n) => [
    passes(`ls data${n}`, `notes${n}.txt`),
    fails(`cat data${n}/model.bin`, `cat: data${n}/model.bin: No such file or directory`),
    passes(`find /opt/${n} -name '*.bin${n}'`, ""),
  ]);
  expect(openAfter(hunt)).toEqual(["stuck fruitless"]);
});

test("is stuck on one search, whatever the words around it", () => {
  expect(openAfter(times(6, (n) => passes(`# Try ${n}\ngrep -rn parse src`, "a.py:1: parse")))).toHaveLength(1);
  expect(openAfter(times(6, (n) => fails(`grep -rn parse dir${n}`, "")))).toEqual(["stuck fruitless"]);
});

test("says nothing of one search over many folders that each have matches", () => {
  expect(historyOf(times(12, (n) => passes(`grep -rn parse dir${n}`, `dir${n}/a.py:1: parse`)))).toEqual([]);
});

test("says nothing while some searches find something", () => {
  expect(historyOf(times(10, (n) => [...times(6, (m) => miss(n * 10 + m)), hit(n)]))).toEqual([]);
});

test("clears at the first match", () => {
  expect(historyOf([...times(12, miss), hit(0)])).toEqual(["stuck fruitless (cleared)"]);
});
