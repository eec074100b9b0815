import { expect, test } from "vitest";
import { hooks as claude } from "../../claude-code/hooks";
import { hooks as codex } from "../../codex/hooks";
import { hooks as gemini } from "../../gemini/hooks";
import { hooks as opencode } from "../../opencode/hooks";

const GEMINI = "node --max-old-space-size=8192 /opt/homebrew/bin/gemini";

test.each([
  ["codex --no-daemon please review my changes", false, codex],
  ["codex --no-daemon review my changes", false, codex, { readsKeys: true }],
  ["codex -m gpt-5 use docker exec for it", false, codex],
  ["codex resume 0199 now review it", false, codex],
  ["claude run mkdir -p out", false, claude, { readsKeys: true }],
  ["claude fix it -p", true, claude],
  ["codex review --uncommitted", true, codex],
  ["codex -p work --yolo exec fix it", true, codex],
  ["codex --a-new-switch exec fix it", true, codex],
  [`${GEMINI} -i mkdir -p out`, false, gemini],
  [`${GEMINI} -y explain -p here`, false, gemini],
  [`${GEMINI} --allowed-tools ShellTool(git status) -p fix it`, true, gemini],
  [`${GEMINI} --approval-mode yolo --prompt=fix it`, true, gemini],
  [GEMINI, true, gemini, { hasTerminal: false }],
  ["opencode --prompt please run the tests", false, opencode],
  ["opencode --print-logs run fix it", true, opencode],
])("as `ps` prints it, %s is headless: %s", (line, expected, hooks, terminal = {}) => {
  const harness = { env: {}, args: line.split(" "), splitAtSpaces: true, hasTerminal: true, ...terminal };
  expect(hooks.isHeadless(harness)).toBe(expected);
});
