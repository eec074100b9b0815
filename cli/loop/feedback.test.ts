import { expect, test } from "vitest";
import { fillPlaceholder, refuseFeedbackAsScript, writeFeedback } from "./feedback";

test("puts the text into its argument as it is", () => {
  const text = "$& `id` '\"\n{feedback}";
  expect(fillPlaceholder(["agent", "Fix. {feedback}", "-v"], text, "f")).toEqual(["agent", `Fix. ${text}`, "-v"]);
});

test("stays within what the system takes as an argument, and points to the rest", () => {
  const feedback = writeFeedback([`\0${"€".repeat(100_000)}`], []);
  const [, argument] = fillPlaceholder(["agent", "{feedback}"], feedback, "all.txt");
  expect(Buffer.byteLength(argument)).toBeLessThan(128 * 1024);
  expect(argument).not.toContain("\0");
  expect(argument).toContain("The rest is in all.txt");
});

test.each([
  [["sh", "-c", "agent '{feedback}'"], true],
  [["env", "A=1", "/bin/bash", "-lc", "agent {feedback}"], true],
  [["sh", "-c", 'agent "$1"', "sh", "{feedback}"], false],
  [["claude", "-c", "{feedback}"], false],
  [["bash", "agent.sh", "{feedback}"], false],
  [["bash", "agent.sh", "-c", "{feedback}"], false],
])("refuses the placeholder only in a shell's script: %j", (command, refused) => {
  const check = expect(() => refuseFeedbackAsScript(command));
  (refused ? check : check.not).toThrow();
});
