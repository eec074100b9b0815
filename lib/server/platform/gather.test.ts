import { expect, test } from "vitest";
import { gather } from "./gather";

function gathering(work = async (_group: string[]) => {}) {
  const groups: string[][] = [];
  const add = gather<string, string>({
    most: 4,
    senderOf: (item) => item.charAt(0),
    async work(group) {
      groups.push(group);
      await work(group);
      return (item) => item.toUpperCase();
    },
  });
  return { groups, add };
}

test("a sender with many waiting takes turns with one that comes after it", async () => {
  const { groups, add } = gathering();
  const items = ["a1", "a2", "a3", "a4", "a5", "a6", "b1"];
  expect(await Promise.all(items.map(add))).toEqual(items.map((item) => item.toUpperCase()));
  expect(groups).toEqual([
    ["a1", "a2", "b1"],
    ["a3", "a4", "a5", "a6"],
  ]);
});

test("a group that fails does not fail the next", async () => {
  const { add } = gathering(async ([item]) => {
    if (item === "a") throw new Error("Refused.");
  });
  await expect(add("a")).rejects.toThrow("Refused.");
  expect(await add("b")).toBe("B");
});

test("a group that never ends does not hold up the next for ever", async () => {
  const { groups, add } = gathering(([item]) => (item === "a" ? new Promise(() => {}) : Promise.resolve()));
  void add("a");
  await expect.poll(() => groups, { timeout: 60_000 }).toEqual([["a"]]);
  expect(await add("b")).toBe("B");
});
