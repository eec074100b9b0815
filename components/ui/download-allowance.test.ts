import { expect, test } from "vitest";
import { createAllowance } from "./download-allowance";

test.each([2000, 15_000, 60_000])("refreshes of %i bytes come to under 300 kB in the first minute", (bytes) => {
  let [now, downloaded] = [0, 0];
  const allowance = createAllowance(() => now);
  for (; now < 60_000; now += 100 + allowance.waitMs()) {
    allowance.spend(bytes);
    downloaded += bytes;
  }
  expect(downloaded).toBeGreaterThan(150_000);
  expect(downloaded).toBeLessThanOrEqual(300_000);
});

test("the first refreshes of a light screen do not wait, and no wait is over a minute", () => {
  const allowance = createAllowance(() => 0);
  allowance.spend(10_000);
  allowance.spend(10_000);
  expect(allowance.waitMs()).toBe(0);
  allowance.spend(5_000_000);
  expect(allowance.waitMs()).toBe(60_000);
});
