import { expect, test } from "vitest";
import { obstacleIn } from "./push-obstacle";

const ABLE = { secure: true, apple: false, installed: false, hasPush: true, blocked: false };

test.each([
  ["plain HTTP comes first, even on an iPhone", { secure: false, apple: true, hasPush: false }, "HTTPS address"],
  ["an iPhone's tab", { apple: true, hasPush: false }, "Add to Home Screen"],
  ["an old iPhone", { apple: true, installed: true, hasPush: false }, "iOS 16.4"],
  ["a refusal on an iPhone", { apple: true, installed: true, blocked: true }, "Settings app"],
  ["a refusal elsewhere", { blocked: true }, "settings for this site"],
])("%s", (_name, browser, advice) => expect(obstacleIn({ ...ABLE, ...browser })?.advice).toContain(advice));

test("an iPhone's Home Screen has no obstacle", () => {
  expect(obstacleIn({ ...ABLE, apple: true, installed: true })).toBeNull();
});

test("an iPhone that has push is offered it, though it denies being installed", () => {
  expect(obstacleIn({ ...ABLE, apple: true, installed: false })).toBeNull();
});
