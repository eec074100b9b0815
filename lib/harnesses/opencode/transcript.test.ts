import { expect, test } from "vitest";
import { facts, inputTokens, ofType, readerFor, TASK } from "../shared/transcripts/example";
import { opencodeRecords } from "./fixtures";
import { format } from "./transcript";

const read = readerFor(format);

test("an export is titled by its prompt until the session has a name", () => {
  const [file] = opencodeRecords("s");
  expect(facts(read([file])).title).toBe(TASK);
  expect(facts(read([{ ...file, info: { ...file.info, title: "Login" } }])).title).toBe("Login");
});

test("the output of `run --format json` gives calls with their facts, and tokens", () => {
  const failed = (tool, error) => ({
    type: "tool",
    tool,
    state: { status: "error", input: { filePath: "a.ts" }, error },
  });
  const parts = [
    failed("edit", "The user rejected permission to use this specific tool call."),
    failed("read", "Tool execution aborted"),
    failed("db_query", "No such table"),
    { type: "step-finish", tokens: { input: 60, cache: { read: 40 } } },
  ];
  const events = read(parts.map((part, id) => ({ sessionID: "s", part: { id: `p${id}`, messageID: "m", ...part } })));
  expect(ofType(events, "tool.finished")).toMatchObject([
    { kind: "edit", path: "a.ts", status: "declined", batch: "m" },
    { kind: "read", status: "cancelled", batch: "m" },
    { kind: "other", status: undefined, ok: false },
  ]);
  expect(inputTokens(events)).toEqual([100]);
});
