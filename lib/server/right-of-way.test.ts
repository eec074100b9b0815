import { setImmediate as turn } from "node:timers/promises";
import { expect, test } from "vitest";
import { giveWay, withRightOfWay } from "./right-of-way";

test("others go on once urgent work has ended, even if it failed", async () => {
  const order: string[] = [];
  const failing = withRightOfWay(
    turn().then(() => {
      order.push("urgent");
      throw new Error("refused");
    }),
  );
  await giveWay().then(() => order.push("other"));
  expect(order).toEqual(["urgent", "other"]);
  await expect(failing).rejects.toThrow("refused");
});

test("urgent work that hangs does not hold others for ever", async () => {
  withRightOfWay(new Promise(() => {}));
  expect(await giveWay()).toHaveLength(1);
  expect(await giveWay()).toHaveLength(0);
});
