// released-sessions.json holds the files that the first release's hook left in the middle of six sessions. Never edit it.
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { findConnectable } from "@/lib/harnesses/list";
import { loadAdapter } from "@/lib/harnesses/load-adapter";
import { flushBeforeExit, handleEvent } from "./handle-event";
import { stateOf } from "./hook";
import SESSIONS from "./released-sessions.json";

/** Restores a recorded session, with this process as its harness. `server` is what the server would answer. */
async function resume(name, server = { directives: [], status: {} }) {
  const { harness: harnessName, headless, transcript, files } = SESSIONS[name];
  const folder = fs.mkdtempSync(join(tmpdir(), "loopwatch-hook-"));
  vi.stubEnv("XDG_STATE_HOME", folder);
  vi.stubEnv("LOOPWATCH_KEEP_AWAKE", "0");
  onTestFinished(() => {
    vi.unstubAllEnvs();
    fs.rmSync(folder, { recursive: true });
  });
  const records = join(folder, "transcript");
  fs.writeFileSync(records, transcript);
  for (const [file, text] of Object.entries<string>(files)) {
    const path = join(folder, "loopwatch", "hooks", file);
    const here = text
      .replace('"TRANSCRIPT"', () => JSON.stringify(records))
      .replace(/"pid":\d+/, `"pid":${process.pid}`);
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, here);
  }

  const [events, withdrawn] = [[], []];
  const client = {
    run: "session",
    report: (event, run = "session") => events.push({ ...event, run }),
    save: () => {},
    flush: async () => {},
    finishSending: async () => {},
    sync: async () => server.directives,
    hostStatus: async () => ({ kind: "ok", body: server.status }),
    call: async ({ path }) => {
      withdrawn.push(decodeURIComponent(path).replaceAll("+", " "));
      return { kind: "ok" };
    },
  };
  const adapter = await loadAdapter(findConnectable(harnessName));
  const parts = { adapter, client, context: { session: "session", records }, harness: { pid: process.pid, headless } };
  const hook = { ...parts, state: stateOf("session", parts) };
  return {
    events,
    withdrawn,
    record: (row) => fs.appendFileSync(records, `${JSON.stringify(row)}\n`),
    handle: (event) => handleEvent(hook, event).finally(() => flushBeforeExit(hook)),
  };
}

const result = (command, call?) => ({ kind: "after_tool", call, tool: "Bash", input: { command }, ok: true });

test("an open call is matched by its input and gets its message, and nothing is reported or steered twice", async () => {
  const directives = [{ id: "steer", kind: "steer", by: "Ann", text: "Use ninja." }];
  const { handle, events } = await resume("mid-turn", { directives, status: {} });
  expect(await handle(result("make"))).toEqual({ kind: "inform", text: expect.stringContaining("Only this once.") });
  expect(events).toMatchObject([{ type: "tool.finished", call: "approved" }]);
});

test("a rejected call that ran is noticed", async () => {
  const { handle, events } = await resume("mid-turn");
  await handle(result("make clean", "rejected"));
  expect(events).toMatchObject([{ type: "tool.finished" }, { summary: expect.stringContaining("A rejected Bash") }]);
});

test("the context's last step and the last message are not reported again", async () => {
  const { handle, events, record } = await resume("mid-turn");
  record({ type: "assistant", message: { id: "m2", content: "Building.", usage: { input_tokens: 160_000 } } });
  await handle(result("make", "approved"));
  expect(events.map(({ type }) => type)).toEqual(["usage", "tool.finished"]);
});

test("the session's end withdraws the pending request and finishes the subagent", async () => {
  const { handle, events, withdrawn } = await resume("mid-turn");
  await handle({ kind: "session_end" });
  expect(withdrawn).toEqual(["/api/v1/requests/request-3?reason=The conversation has ended."]);
  expect(events).toMatchObject([
    { run: "session:a1", type: "run.finished", outcome: "cancelled" },
    { run: "session", type: "run.finished", outcome: "cancelled" },
  ]);
});

test("a stop still halts the next tool", async () => {
  const { handle } = await resume("stopped");
  const reaction = await handle({ kind: "before_tool", call: "2", tool: "Bash", input: {} });
  expect(reaction).toEqual({ kind: "halt", text: expect.stringContaining("Ann stopped this run") });
});

test("the text that sent an agent back is not taken for a person's prompt", async () => {
  const { handle, events } = await resume("sent-back");
  await handle({ kind: "prompt", typed: true, text: "You ended your turn without saying why, and nobody is there" });
  expect(events).toEqual([{ run: "session", type: "run.started" }]);
});

test("a fork reports no cost, and ends with the failure that was read", async () => {
  const { handle, events, record } = await resume("failed-fork");
  record({ type: "cost-state", totalCostUSD: 9 });
  await handle({ kind: "session_end" });
  expect(events).toMatchObject([
    { type: "api.failed" },
    { outcome: "failed", summary: expect.stringContaining("Overloaded") },
  ]);
});

test("an idle session gets a late exit code, sends its withdrawal and ends with its stated reason", async () => {
  const { handle, events, withdrawn, record } = await resume("idle");
  record({ type: "event_msg", payload: { type: "item_completed", item: { id: "1", exit_code: 2 } } });
  await handle({ kind: "session_end" });
  expect(events).toMatchObject([{ call: "1", output: "No rule", exitCode: 2, ok: false }, { outcome: "succeeded" }]);
  expect(withdrawn).toEqual(["/api/v1/requests/request-1?reason=Answered at the terminal."]);
});

test("a planned call starts under the transcript's id", async () => {
  const { handle, events } = await resume("planned");
  await handle({ kind: "before_tool", tool: "run_shell_command", input: { command: "make" } });
  expect(events).toMatchObject([{ type: "tool.started", call: "id-make" }]);
});
