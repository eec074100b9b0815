import { expect, test } from "vitest";
import { fillPlaceholder, writeFeedback } from "./feedback";

test("puts the text into its argument as it is", () => {
  const text = "$& `id` '\"\n{feedback}";
  expect(fillPlaceholder(["agent", "Fix. {feedback}", "-v"], text, "f").words).toEqual(["agent", `Fix. ${text}`, "-v"]);
});

test("stays within what the system takes as an argument, and points to the rest", () => {
  const feedback = writeFeedback([`\0${"€".repeat(100_000)}`], []);
  const [, argument] = fillPlaceholder(["agent", "{feedback}"], feedback, "all.txt").words;
  expect(Buffer.byteLength(argument)).toBeLessThan(128 * 1024);
  expect(argument).not.toContain("\0");
  expect(argument).toContain("The rest is in all.txt");
});
