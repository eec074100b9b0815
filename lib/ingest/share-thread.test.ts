import { setImmediate as turn } from "node:timers/promises";
import { expect, test } from "vitest";
import { shareThread } from "./share-thread";

test("slices run one at a time, with other work in between, and one that fails stops no other", async () => {
  const order: string[] = [];
  const failing = shareThread(async () => {
    await turn();
    order.push("first");
    setImmediate(() => order.push("other work"));
    throw new Error("refused");
  });
  const second = shareThread(async () => order.push("second"));
  await expect(failing).rejects.toThrow("refused");
  await second;
  expect(order).toEqual(["first", "other work", "second"]);
});
