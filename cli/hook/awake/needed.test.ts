import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { removeFolder, tempFolder } from "@/tests/support/process";
import { runFiles } from "../state/files";
import { isUnderWay } from "./needed";

const folder = tempFolder();
beforeAll(() => vi.stubEnv("XDG_STATE_HOME", folder));
afterAll(() => {
  vi.unstubAllEnvs();
  removeFolder(folder);
});

const [busy, idle] = [{ is: "busy" }, { is: "idle" }];

test.each([
  ["a turn", true, { phase: busy }],
  ["a question", true, { phase: { ...idle, ask: { title: "What next?" } } }],
  ["a usage limit", true, { phase: { ...idle, limit: { message: "Out of quota" } } }],
  ["background work", true, { phase: { ...idle, background: true } }],
  ["checks", true, { phase: idle, checking: { id: "1" } }],
  ["an idle terminal", false, { phase: idle }],
  ["a finished run", false, { phase: { is: "finished" } }],
  ["a stopped run with a schedule", false, { phase: { ...idle, background: true }, control: { kind: "stop" } }],
  ["a harness that died", false, { phase: busy, harness: { pid: 2 ** 30 } }],
])("%s needs the machine awake: %s", (run, expected, files) => {
  for (const [kind, value] of Object.entries({ harness: { pid: process.pid }, ...files }))
    runFiles(run).set(kind, value);
  expect(isUnderWay(run)).toBe(expected);
});
