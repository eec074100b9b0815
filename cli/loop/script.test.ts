import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { fillPlaceholder } from "./feedback";
import { referInScript } from "./script";

const TEXT = "a  * $(echo ran) `echo ran` '; echo ran; ' \"; echo ran; \" \\ $HOME\n{feedback}";

function output(command: string[]): string {
  const { words, env } = fillPlaceholder(referInScript(command), TEXT, "file");
  return execFileSync(words[0], words.slice(1), { env: { ...process.env, ...env }, encoding: "utf8" });
}

test.each([
  "printf '[%s]' Fix:{feedback}.",
  'printf "[%s]" "Fix:{feedback}."',
  "printf '[%s]' 'Fix:{feedback}.'",
  "cd . && printf '[%s]' \"Fix:\"{feedback}'.' | cat",
  'prompt="Fix:{feedback}."; printf "[%s]" "$prompt"',
  `printf '[%s]' "$(printf %s 'Fix:{feedback}.')"`,
  `: é😀; if true; then printf '[%s]' "$(printf Fix):{feedback}."; fi`,
])("the text reaches its argument untouched in %s", (script) => {
  for (const shell of [
    ["sh", "-c"],
    ["env", "A=1", "bash", "-eo", "pipefail", "-c"],
  ]) {
    expect(output([...shell, script])).toBe(`[Fix:${TEXT}.]`);
  }
});

test.each([
  "{feedback}",
  'eval "agent {feedback}"',
  'timeout 9 bash -c "agent {feedback}"',
  'ssh box agent "{feedback}"',
  "echo $(( {feedback} ))",
  "agent <<EOF\n{feedback}\nEOF",
  'agent "\\{feedback}"',
  "agent '{feedback}",
])("refuses %j", (script) => {
  expect(() => referInScript(["bash", "-lc", script])).toThrow("LOOPWATCH_FEEDBACK");
});

test.each([["docker", "exec", "box", "sh"], ["env", "-i", "sh"], ["fish"]])(
  "refuses a shell that would not get the variable, or reads it otherwise: %s",
  (...shell) => {
    expect(() => referInScript([...shell, "-c", 'agent "{feedback}"'])).toThrow("LOOPWATCH_FEEDBACK");
  },
);

test.each([
  ["sh", "-c", 'agent "$1"', "sh", "{feedback}"],
  ["claude", "-c", "{feedback}"],
  ["bash", "agent.sh", "-c", "{feedback}"],
])("leaves what is no script alone: %s %s %s", (...command) => {
  expect(referInScript(command)).toEqual(command);
});
