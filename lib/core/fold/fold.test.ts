import { expect, test } from "vitest";
import { newRunState } from "../state/run-state";
import { fold } from "./fold";
import { replay } from "./replay";

const failing = { type: "tool.finished", tool: "Bash", input: "make", output: "Error: no rule", exitCode: 2 };

test("the state stays small however long the run is", () => {
  const events = Array.from({ length: 3000 }, (_, n) => [
    {
      type: "tool.started",
      call: `lost${n}`,
      tool: "Write",
      input: { path: `f${n}`, content: "x".repeat(5000) },
      node: `n${n}`,
    },
    { type: "usage", call: `m${n}`, inputTokens: 1 },
  ]).flat();
  const { state, run } = replay(events);
  expect(run.toolCalls).toBe(3000);
  expect(JSON.stringify(state).length).toBeLessThan(80_000);
});

test("more parallel calls than are remembered still count once each", () => {
  const calls = Array.from({ length: 200 }, (_, n) => ({ call: `c${n}`, tool: "Read", input: { path: `f${n}` } }));
  const log = ["tool.started", "tool.finished"].flatMap((type) => calls.map((call) => ({ ...call, type })));
  expect(replay(log).run).toMatchObject({ toolCalls: 200, openTools: [] });
});

test("a result takes its input from its start, and a start dated after its result opens nothing", () => {
  const pairs = Array.from({ length: 6 }, (_, n) => [
    { type: "tool.started", call: `c${n}`, tool: "Bash", input: "make" },
    { ...failing, call: `c${n}`, input: undefined },
  ]);
  expect(replay(pairs.flat()).findings.at(-1).summary).toContain("`make`");
  expect(replay(pairs[0].toReversed()).run).toMatchObject({ toolCalls: 1, openTools: [] });
});

test("time in a loop is looping from where the loop began, and the spans add up to the parts", () => {
  const state = newRunState();
  const bodies = [
    { type: "run.started" },
    { type: "message", text: "…" },
    ...Array(9).fill(failing),
    { type: "run.finished", outcome: "failed" },
  ];
  const spans = bodies.flatMap((body, n) => {
    const stamp = { id: `e${n}`, at: n * 1000, seq: 0, n, receivedAt: n * 1000 };
    return fold(state, { origin: "event", superseded: false, ...stamp, body: { run: "r", ...body } }).spans;
  });
  expect([...spans, state.time.span]).toEqual([
    { part: "workingMs", from: 0, to: 2000 },
    { part: "loopingMs", from: 2000, to: 11_000 },
  ]);
  expect(state.time.parts).toMatchObject({ workingMs: 2000, loopingMs: 9000 });
});

test("overlapping waits count once", () => {
  const note = (type: string, request: string, at: number) => ({
    note: { type, request, blocking: true },
    at,
  });
  const log = [
    note("request.opened", "a", 10),
    note("request.opened", "b", 20),
    note("request.closed", "a", 30),
    note("request.closed", "b", 50),
  ];
  expect(replay(log).run.time).toMatchObject({ totalMs: 40_000, waitingMs: 40_000 });
});
