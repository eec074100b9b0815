import { expect, test } from "vitest";
import { ofType, readerFor } from "../shared/transcripts/example";
import { format } from "./transcript";

test("a command that ends in a later call gets that result", () => {
  const step = (id, command, content, metadata) => [
    { id, source: "agent", action: "run", args: { command } },
    { id: id + 1, source: "agent", observation: "run", cause: id, content, extras: { metadata } },
  ];
  const events = readerFor(format)([
    ...step(1, "pytest", "collected", { exit_code: -1, suffix: "\n[The command has no new output after 10 seconds.]" }),
    ...step(3, "", "1 failed", { exit_code: 1 }),
  ]);
  expect(ofType(events, "tool.finished")).toMatchObject([
    { kind: "run", status: "running" },
    { ok: true },
    { input: { command: "pytest" }, exitCode: 1, output: "collected\n1 failed" },
  ]);
});
