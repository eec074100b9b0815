import { expect, test } from "vitest";
import { takingTurns } from "./turns";

test("other work goes on between those who asked together", async () => {
  const happened: string[] = [];
  const ownTurn = takingTurns();
  async function work(name: string) {
    await ownTurn();
    happened.push(name);
  }
  const all = Promise.all([work("one"), work("two")]);
  await Promise.resolve();
  setImmediate(() => happened.push("other work"));
  await all;
  expect(happened).toEqual(["one", "other work", "two"]);
});
