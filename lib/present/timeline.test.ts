import { expect, test } from "vitest";
import { readEvent } from "@/lib/server/ingest/read-event";
import { timelineEntryOf } from "./timeline";

function shown(fields: object) {
  const event = { run: "r", type: "tool.finished", tool: "Bash", input: { command: "make" }, ok: false, ...fields };
  return timelineEntryOf(readEvent(event, 0, 0).draft, { calls: new Map(), folder: null, repo: null });
}

test.each([
  ["cancelled", "Tried to run `make`"],
  ["declined", "Tried to run `make`"],
  ["running", "Started `make`"],
])("a call that is %s has not failed", (status, title) => {
  expect(shown({ status })).toMatchObject({ title, status, failed: false });
});

test("values of a program's own in kind, path, batch and status are ignored", () => {
  const entry = shown({ kind: "http", path: ["a"], batch: {}, status: 500 });
  expect(entry).toMatchObject({ title: "Ran `make`", status: undefined, failed: true });
});
