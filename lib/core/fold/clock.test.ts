import { expect, test } from "vitest";
import { nextDeadline } from "./detect";
import { replay, REPLAY_START as T0 } from "./replay";

const MINUTE = 60_000;
const at = (minutes: number) => T0 + minutes * MINUTE;
const started = { type: "run.started", at: at(0) };
const unattended = { ...started, unattended: true };
const build = { type: "tool.started", call: "c", tool: "Bash", input: { command: "cargo build" }, at: at(0) };
const looping = (timeoutSeconds?: number) => [
  { ...started, harness: "loopwatch loop" },
  { ...build, tool: "agent", input: { agent: "claude -p", attempt: 1, timeoutSeconds } },
];
const idle = (reason: string, more = {}) => ({ type: "run.idle", reason, at: at(0), ...more });
const asked = { note: { type: "request.opened", request: "r", blocking: true }, at: at(0) };
const answered = { note: { type: "request.closed", request: "r", blocking: true, status: "decided" }, at: at(500) };
const beat = (minutes: number) => ({ type: "heartbeat", at: at(minutes) });
const sweep = (minutes: number, quietFrom = 0) => ({ note: { type: "clock", quietFrom }, at: at(minutes) });

test.each([
  ["is patient just under the limit", [started, sweep(9.99)], []],
  ["finds two days of silence", [started, sweep(2880)], ["silent stuck"]],
  ["takes the run's own limit", [{ ...started, quietSeconds: 60 }, sweep(1)], ["silent stuck"]],
  ["goes by when it was received, not by its date", [{ ...started, receivedAt: at(60) }, sweep(65)], []],
  ["leaves a run that waits for a person", [started, asked, sweep(400)], []],
  ["counts silence from the answer", [started, asked, answered, sweep(505)], []],
  ["gives grace after the server's downtime", [started, sweep(60, at(59))], []],
  ["leaves a finished run", [{ type: "run.finished", outcome: "failed", at: at(0) }, sweep(60)], []],
  ["leaves a long, quiet build", [build, sweep(39)], []],
  ["finds a tool that never ends", [build, sweep(40)], ["tool_hung stuck"]],
  ["only doubts a long tool whose harness is alive", [build, beat(39), sweep(40)], ["tool_hung warning"]],
  ["doubts a loop's agent that runs long", [...looping(), beat(39), sweep(40)], ["tool_hung warning"]],
  ["finds a loop's agent that never exits", [...looping(), beat(79), sweep(80)], ["tool_hung stuck"]],
  ["leaves an agent to the loop's own timeout", [...looping(7200), beat(119), sweep(120)], []],
  ["finds a harness that died during a tool", [build, beat(1), sweep(11)], ["silent stuck"]],
  [
    "does not blame a tool from an earlier turn",
    [build, { type: "message", role: "user", text: "Go", at: at(1) }, sweep(11)],
    ["silent stuck"],
  ],
  ["leaves a turn that ends at a terminal", [started, idle("unexplained"), sweep(600)], []],
  ["finds an unattended run that just stops", [unattended, idle("unexplained")], ["stopped_without_reason stuck"]],
  ["keeps the reason that the agent gave", [unattended, idle("no_work"), idle("unexplained"), sweep(600)], []],
  ["warns of a resource that goes down", [idle("resource_down")], ["resource_down warning"]],
  [
    "alarms when it stays down, however often that is said",
    [idle("resource_down"), idle("resource_down", { at: at(9) }), sweep(10)],
    ["resource_down stuck"],
  ],
  ["waits out a rate limit", [idle("rate_limited", { until: at(120) }), sweep(125)], []],
  [
    "lets a laptop that slept through the reset wake up",
    [idle("rate_limited", { until: at(120), retries: true }), sweep(400, at(399))],
    [],
  ],
  [
    "only warns of a process that met the limit before it did anything",
    [idle("rate_limited", { until: at(120), exited: true }), sweep(130)],
    ["resource_down warning"],
  ],
  [
    "alarms when a rate limit lifts and nothing happens",
    [idle("rate_limited", { until: at(120) }), sweep(130)],
    ["resource_down stuck"],
  ],
])("the clock %s", (_name, log, expected) => {
  const open = replay(log).findings.filter((finding) => finding.open);
  expect(open.map(({ reason, level }) => `${reason} ${level}`)).toEqual(expected);
});

test("a hung tool is shown by its command", () => {
  expect(replay([build, sweep(40)]).findings[0].summary).toBe(
    "`cargo build` has been running for over 40 min with no result.",
  );
  expect(replay([build]).run.openTools).toMatchObject([{ label: "cargo build" }]);
});

test("a deadline is set for the next thing that can come due, and none once all has", () => {
  expect(nextDeadline(replay([started]).state)).toBe(at(10));
  expect(nextDeadline(replay([started, sweep(10)]).state)).toBeNull();
  expect(nextDeadline(replay([{ ...started, source: "import" }]).state)).toBeNull();
});

test("an alarm stays in the history when spooled events show that the run was alive", () => {
  const spooled = { type: "heartbeat", id: "late", at: at(5), receivedAt: at(20) };
  expect(replay([started, spooled, sweep(10, at(0))]).findings).toMatchObject([
    { reason: "silent", open: false, raisedBy: null, clearedBy: "late" },
  ]);
});

test("closing a run keeps the time that it waited for a person, and adds none to a dead one", () => {
  const closed = { note: { type: "run.closed" }, at: at(600) };
  expect(replay([started, asked, closed]).run.time).toMatchObject({ totalMs: 600 * MINUTE, waitingMs: 600 * MINUTE });
  expect(replay([started, beat(1), closed]).run.time.totalMs).toBe(MINUTE);
});
