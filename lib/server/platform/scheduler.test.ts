import { setImmediate as turn } from "node:timers/promises";
import { expect, test } from "vitest";
import { systemClock } from "./clock";
import { Scheduler } from "./scheduler";

const schedulerOn = (database) =>
  new Scheduler({ embedded: database === "embedded", eventsPerSecond: 1000, clock: systemClock });
const beforeAnyTimer = () => new Promise((resolve) => queueMicrotask(() => process.nextTick(resolve)));
const never = () => new Promise(() => {});

test("a slice begins once urgent work has ended, even if it failed", async () => {
  const [scheduler, order] = [schedulerOn("postgres"), []];
  const failing = scheduler.urgently(
    turn().then(() => {
      order.push("urgent");
      throw new Error("refused");
    }),
  );
  await scheduler.runSlice("token", async () => order.push("slice"));
  expect(order).toEqual(["urgent", "slice"]);
  await expect(failing).rejects.toThrow("refused");
});

test("urgent work that hangs holds slices back for a while, and then no more", async () => {
  const [scheduler, order] = [schedulerOn("postgres"), []];
  scheduler.urgently(never());
  for (const name of ["held", "free"]) {
    await Promise.all([
      scheduler.runSlice("token", async () => order.push(name)),
      beforeAnyTimer().then(() => order.push("turn")),
    ]);
  }
  expect(order).toEqual(["turn", "held", "free", "turn"]);
});

test("embedded slices run one at a time, with other work in between, and one that fails stops no other", async () => {
  const [scheduler, order] = [schedulerOn("embedded"), []];
  const failing = scheduler.runSlice("one", async () => {
    await turn();
    order.push("first");
    setImmediate(() => order.push("other work"));
    throw new Error("refused");
  });
  const second = scheduler.runSlice("another", async () => order.push("second"));
  await expect(failing).rejects.toThrow("refused");
  await second;
  expect(order).toEqual(["first", "other work", "second"]);
});

test("a token's fourth slice waits until one ends or waits for a lock, and another token's does not", async () => {
  const [scheduler, releases, order] = [schedulerOn("postgres"), [], []];
  for (let n = 0; n < 3; n++) scheduler.runSlice("flood", (release) => releases.push(release) && never());
  const fourth = scheduler.runSlice("flood", async () => order.push("fourth"));
  await scheduler.runSlice("other", async () => order.push("other"));
  await turn();
  expect(order).toEqual(["other"]);
  releases[0]();
  await fourth;
  expect(order).toEqual(["other", "fourth"]);
});

test("slices hold every item that was read, in order, and none is over twice its size", async () => {
  const slices = [];
  const read = (n) => (n === 2 ? null : n);
  for await (const slice of schedulerOn("postgres").slices([[1], [2, 3, 4], [5, 6, 7, 8, 9]], read, 2))
    slices.push(slice);
  expect(slices.flat()).toEqual([1, 3, 4, 5, 6, 7, 8, 9]);
  expect(slices.filter(({ length }) => length === 0 || length > 4)).toEqual([]);
});
