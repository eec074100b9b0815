import { expect, onTestFinished, test, vi } from "vitest";
import { DemoAgent } from "../agent/demo-agent";
import { paused } from "./paused";

const MINUTE = 60_000;

test.each([0, MINUTE])("the paused scene holds until it is resumed, when its pause arrives after %i ms", async (ms) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const run = {
    report: vi.fn(),
    keepAlive: vi.fn(),
    onDirective: vi.fn(),
    receipt: vi.fn(),
    finish: vi.fn(),
    attach: vi.fn(),
    review: async () => ({ status: "accepted" }),
  };
  const client = { run: () => run, report: vi.fn() };
  const stage = { client, signal: new AbortController().signal, speed: 1, log: vi.fn() };
  const playing = new DemoAgent(stage, paused).play();
  const deliver = (kind) => run.onDirective.mock.lastCall[0]({ id: kind, kind });

  await vi.advanceTimersByTimeAsync(ms);
  deliver("pause");
  await vi.advanceTimersByTimeAsync(MINUTE);
  expect(run.finish).not.toHaveBeenCalled();
  expect(run.receipt.mock.calls).toEqual([["pause", undefined]]);

  deliver("resume");
  await vi.advanceTimersByTimeAsync(MINUTE);
  await playing;
  expect(run.finish).toHaveBeenCalledExactlyOnceWith("succeeded", expect.any(String));
});
