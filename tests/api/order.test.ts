import fc from "fast-check";
import { expect, test } from "vitest";
import { replay } from "@/lib/core/fold/replay";
import { uniqueKey } from "../support/api";
import { onPostgres, serverForFile } from "../support/in-process/server";

const { api } = await serverForFile();

const call = fc.constantFrom("c1", "c2", "c3", "c4", undefined);
const source = fc.constantFrom("live", "live", "live", "otlp", "import");
const tests = fc.subarray(["a", "b", "c"]);
const failing = {
  type: "tool.finished",
  tool: "Bash",
  input: { command: "make" },
  output: "Error: no rule",
  exitCode: 2,
};

const event = fc.oneof(
  fc.record({ type: fc.constant("run.started"), title: fc.constantFrom("One", "Two", undefined) }),
  fc.record({ type: fc.constant("run.idle"), reason: fc.constantFrom("no_work", "needs_person", "resource_down") }),
  fc.record({ type: fc.constant("run.finished"), outcome: fc.constantFrom("succeeded", "failed") }),
  fc.record({ type: fc.constantFrom("node.started", "node.finished"), node: fc.constantFrom("make", "review") }),
  fc.record({
    type: fc.constant("tool.started"),
    tool: fc.constant("Bash"),
    call: fc.constantFrom("c1", "c2"),
    input: fc.constant("ls"),
  }),
  fc.record({
    type: fc.constant("tool.finished"),
    tool: fc.constant("Edit"),
    call,
    source,
    input: fc.record({ path: fc.constant("a.ts"), content: fc.string() }),
  }),
  fc.record({
    type: fc.constant("usage"),
    call,
    source,
    inputTokens: fc.nat(1000),
    costUsd: fc.nat(100).map((cents) => cents / 100),
  }),
  fc.record({ type: fc.constant("metric"), name: fc.constant("score"), value: fc.nat(10) }),
  fc.record({ type: fc.constant("message"), text: fc.string(), role: fc.constantFrom("agent", "user") }),
  tests.map((names) => ({
    type: "verdict",
    ok: names.length === 0,
    checks: [{ name: "tests", ok: names.length === 0, passed: 3 - names.length, failing: names }],
  })),
  fc.constant(failing),
  fc.constant({ type: "heartbeat" }),
);

/** Streaks of one event, since repetition is what raises findings. Long enough to pass several checkpoints. */
const history = fc
  .array(fc.tuple(event, fc.integer({ min: 1, max: 6 })), { minLength: 5, maxLength: 45, size: "max" })
  .map((streaks) => streaks.flatMap(([one, times]) => Array(times).fill(one)))
  .map((events) => events.map((one, n) => ({ ...one, id: `e${n}`, at: Date.UTC(2026, 0, 1) + n * 7000 })));

const deliveries = history.chain((events) =>
  fc.record({
    events: fc.constant(events),
    sent: fc
      .subarray(events)
      .chain((repeats) => fc.shuffledSubarray([...events, ...repeats], { minLength: events.length + repeats.length })),
    batchSize: fc.integer({ min: 5, max: 80 }),
  }),
);

/** All that does not depend on the run's name or on when it was received or read. */
async function lasting(runKey: string) {
  const { id, key, url, title, lastHeardAt, time, findings, ...run } = await api.run(runKey);
  return {
    ...run,
    title: title === key ? null : title,
    // An idle run goes on spending time until it is read.
    time: run.idle ? time.workingMs : time,
    findings: findings.map(({ id, spentMs, ...finding }) => finding),
  };
}

test("any order, batching or repetition of a run's events gives the same run", async () => {
  const property = fc.asyncProperty(deliveries, async ({ events, sent, batchSize }) => {
    const [inOrder, shuffled] = [uniqueKey(), uniqueKey()];
    await api.send(inOrder, ...events);
    for (let from = 0; from < sent.length; from += batchSize)
      await api.send(shuffled, ...sent.slice(from, from + batchSize));
    expect(await lasting(shuffled)).toEqual(await lasting(inOrder));
    expect(await api.verdicts(shuffled)).toEqual(JSON.parse(JSON.stringify(replay(events).verdicts)));
    expect((await api.events(shuffled)).map(({ id }) => id)).toEqual(events.map(({ id }) => id));
  });
  await fc.assert(property, { seed: 4848, numRuns: onPostgres ? 25 : 6, endOnFailure: true });
});

test("an event that is late by more than one transaction can refold is read back whole", async () => {
  const key = uniqueKey();
  const at = (n: number) => Date.UTC(2026, 0, 1) + n * 1000;
  const usage = (n: number) => ({ type: "usage", call: `m${n}`, inputTokens: 1, at: at(n) });
  await api.send(key, ...Array.from({ length: 1300 }, (_, n) => usage(n + 1)), {
    type: "run.finished",
    outcome: "failed",
    at: at(2000),
  });
  await api.send(
    key,
    { type: "run.started", title: "Late", at: at(0) },
    { ...usage(700), inputTokens: 11, at: at(700.5) },
  );
  expect(await api.run(key)).toMatchObject({
    title: "Late",
    state: "finished",
    eventCount: 1303,
    usage: { inputTokens: 1310 },
  });
});
