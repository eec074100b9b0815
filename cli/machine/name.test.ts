import { syncBuiltinESMExports } from "node:module";
import os from "node:os";
import { expect, onTestFinished, test, vi } from "vitest";
import { removeFolder, tempFolder } from "@/tests/support/process";
import { machineName } from "./name";

test("a machine keeps the host name under which it was known, unless it is given another", () => {
  const [folder, before] = [tempFolder(), os.hostname()];
  onTestFinished(() => {
    vi.restoreAllMocks();
    syncBuiltinESMExports();
    vi.unstubAllEnvs();
    removeFolder(folder);
  });
  vi.stubEnv("XDG_STATE_HOME", folder);
  expect(machineName()).toBe(before);
  vi.spyOn(os, "hostname").mockReturnValue("dhcp-17.campus.example");
  syncBuiltinESMExports();
  expect(machineName()).toBe(before);
  vi.stubEnv("XDG_STATE_HOME", `${folder}/another-machine`);
  expect(machineName()).toBe("dhcp-17.campus.example");
  vi.stubEnv("LOOPWATCH_MACHINE_NAME", "builder");
  expect(machineName()).toBe("builder");
});
