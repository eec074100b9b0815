import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";

const START = Date.UTC(2026, 0, 1);
let folder: string;

beforeEach(() => {
  const home = mkdtempSync(join(tmpdir(), "loopwatch-clock-"));
  folder = join(home, "loopwatch");
  vi.stubEnv("XDG_STATE_HOME", home);
  return () => {
    vi.unstubAllEnvs();
    vi.restoreAllMocks();
    rmSync(home, { recursive: true });
  };
});

/** The readings at these times of the system's clock, all in milliseconds from the start. */
async function readings(times: number[], { processEach = false } = {}) {
  const read = [];
  vi.resetModules();
  for (const time of times) {
    if (processEach) vi.resetModules();
    const { senderTime } = await import("./clock");
    vi.spyOn(Date, "now").mockReturnValue(START + time);
    read.push(senderTime() - START);
  }
  return read;
}

test("goes on from its last reading after a step back, until the system's clock has passed that", async () => {
  expect(await readings([0, -120_000, -119_000, 5000])).toEqual([0, 0, 1000, 5000]);
});

test("does the same across processes, and never repeats another's reading", async () => {
  mkdirSync(folder);
  expect(await readings([0, -120_000, -119_000, 5000], { processEach: true })).toEqual([0, 1, 1001, 5000]);
});

test("builds on neither a damaged file nor a reading from next year", async () => {
  mkdirSync(folder);
  writeFileSync(join(folder, "clock"), "junk");
  expect(await readings([0, 4e10, 1000], { processEach: true })).toEqual([0, 4e10, 1000]);
});
