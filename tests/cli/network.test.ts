import { spawn, spawnSync } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { CLI, end, hasEnded, isolatedEnv, removeFolder, tempFolder, until } from "../support/process";
import { daemonPath } from "../support/programs";
import { decodeTerminalQr } from "../support/qr";

const ip = daemonPath("ip");
const NETWORK = `${ip} link set lo up && ${ip} address add 192.168.7.20/24 dev lo`;
// Not `available`, since many CI containers forbid namespaces.
const canIsolate = spawnSync("unshare", ["-rn", "sh", "-c", NETWORK]).status === 0;
if (!canIsolate) console.warn("Skipping the test that needs a network namespace: Linux, `unshare` and `ip`.");

test.runIf(canIsolate)("--host 0.0.0.0 prints the address on the network, and a QR code of it", async () => {
  const home = tempFolder("network");
  // In a network of its own, so that the server is open to nobody.
  const serve = [process.execPath, CLI, "serve", "--host", "0.0.0.0"];
  const child = spawn("unshare", ["-rn", "sh", "-c", `${NETWORK} && exec "$@"`, "sh", ...serve], {
    env: isolatedEnv(home),
  });
  onTestFinished(async () => {
    await end(child, "SIGKILL");
    removeFolder(home);
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", (text) => (output += text));
  await until(() => output.includes("/setup/") || hasEnded(child), "the server to start", 110_000);

  expect(output).toContain("On a phone on the same network, open http://192.168.7.20:4848\n");
  expect(decodeTerminalQr(output)).toBe("http://192.168.7.20:4848");
});
