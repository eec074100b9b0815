import { afterEach, expect, test, vi } from "vitest";
import { until } from "@/tests/support/process";
import { standIns } from "@/tests/support/stand-ins";
import { preventIdleSleep, sleepInhibitors } from "./idle-sleep";

afterEach(() => vi.unstubAllEnvs());

const HOLDS = 'trap "" TERM; echo "$@" > "$HERE/held"; cat; echo yes > "$HERE/released"';

test.each([
  ["darwin", { caffeinate: HOLDS }, `-i -w ${process.pid}`],
  ["linux", { "systemd-inhibit": HOLDS }, "--what=idle:sleep "],
  ["linux", { "systemd-inhibit": `[ "$1" = --what=idle ] || exit 1; ${HOLDS}` }, "--what=idle "],
  ["win32", { "pwsh.exe": HOLDS }, "SetThreadExecutionState(2147483649)"],
])("on %s it holds until it is released, unless it is switched off", async (platform, scripts, args) => {
  const { read, PATH } = standIns(scripts);
  vi.stubEnv("PATH", PATH);
  vi.stubEnv("LOOPWATCH_KEEP_AWAKE", "0");
  expect(sleepInhibitors(platform)).toEqual([]);
  vi.stubEnv("LOOPWATCH_KEEP_AWAKE", "");
  const release = preventIdleSleep(platform);
  expect([await until(() => read("held")), read("released")]).toEqual([expect.stringContaining(args), ""]);
  release();
  await until(() => read("released"));
});
