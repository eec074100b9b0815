import { expect, test } from "vitest";
import { ofType, readerFor, TASK } from "../shared/transcripts/example";
import { format } from "./transcript";

const read = readerFor(format);

test("mini-swe-agent 2 pairs each action with its result", () => {
  const actions = [{ command: "ls" }, { command: "false" }];
  const results = [0, 1].map((returncode) => ({ role: "tool", content: "", extra: { returncode } }));
  const messages = [{ role: "user", content: TASK }, { role: "assistant", extra: { actions } }, ...results];
  expect(ofType(read([{ trajectory_format: "mini-swe-agent-1.1", messages }]), "tool.finished")).toMatchObject([
    { input: actions[0], ok: true },
    { input: actions[1], ok: false },
  ]);
});
