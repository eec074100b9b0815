import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { addCheckCommand, resumeCommand } from "./commands";

test.skipIf(process.platform === "win32").each(["npm test", `echo "$HOME" 'a' \`b\`; c \\`, "a\nb!"])(
  "the suggested check %j reaches the command as one word",
  (command) => {
    const line = addCheckCommand({ name: "tests", command }).replace("loopwatch checks add", "printf '[%s]'");
    expect(execFileSync("sh", ["-c", line], { encoding: "utf8" })).toBe(`[tests=${command}]`);
  },
);

test("only a run of a harness that resumes has a command to resume it", () => {
  const commands = ["codex", "my-loop"].map((harness) => resumeCommand({ harness, key: "a1" }));
  expect(commands).toEqual(["loopwatch resume a1", null]);
});
