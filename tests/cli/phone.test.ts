import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { signInBy } from "../support/api";
import { linkOf } from "../support/people";
import { freePort, until } from "../support/process";
import { decodeTerminalQr } from "../support/qr";
import { startOwnServer } from "../support/shared";
import { servedAt, standInTailscale, TAILNET_NAME } from "../support/tailscale";
import { workspace } from "./support/workspace";

// On a Mac, the command would find the real Tailscale app, and the real launchd's folder.
const onLinux = test.runIf(process.platform === "linux");

onLinux("phone asks, serves beside what Tailscale has, pairs by its QR code, and undoes it", async () => {
  const server = await startOwnServer();
  onTestFinished(() => server.dispose());
  const user = workspace(server);
  const phone = (args: string[], input?: string) =>
    user.cli(["phone", "--data", server.data, ...args], { input, env: { PATH: user.path("bin") } });

  const without = await phone([]);
  expect([without.code, without.stderr.trim().split("\n").length]).toEqual([1, 3]);
  const theirs = servedAt(443, "http://127.0.0.1:3000");
  const tailscale = standInTailscale(user.path("bin"), { config: theirs });
  expect([(await phone([])).code, tailscale.config()]).toEqual([1, theirs]);

  const address = `https://${TAILNET_NAME}:8443`;
  const { code, stdout, stderr } = await phone([], "y\n");
  expect([code, stderr]).toEqual([0, expect.stringContaining(`Serve Loopwatch at ${address}?`)]);
  expect(tailscale.config()).toMatchObject(servedAt(8443, server.url));
  const link = decodeTerminalQr(stdout);
  expect(link).toContain(`${address}/pair/`);
  expect((await signInBy(server.url, "pairing", { link: linkOf(link) })).cookie).not.toBe("");

  expect(decodeTerminalQr((await phone(["https://own.example"])).stdout)).toContain("https://own.example/pair/");
  expect([(await phone(["--off"])).code, tailscale.config()]).toEqual([0, theirs]);
});

const SYSTEMCTL = `#!/bin/sh
if [ "$2" = show ]; then exec /bin/cat "$HOME/shown"; else echo "$*" >> "$HOME/calls"; fi`;

onLinux("service installs a unit, says whether the server came up, and removes only its own", async () => {
  const user = workspace();
  const [unit, port] = ["config/systemd/user/loopwatch.service", await freePort()];
  fs.mkdirSync(user.path("bin"));
  fs.writeFileSync(user.path("bin/systemctl"), SYSTEMCTL, { mode: 0o755 });
  const env = { PATH: user.path("bin"), LOOPWATCH_LOG_LEVEL: "warn", LOOPWATCH_INIT_PASSWORD: "not to be kept" };
  const service = (...args: string[]) => user.cli(["service", ...args], { env });
  const install = () => service("install", "--port", `${port}`, "--data", "my data");

  user.write("shown", "MainPID=0\nExecMainStatus=1\nActiveState=activating\nSubState=auto-restart\n");
  expect(await install()).toMatchObject({ code: 1, stdout: expect.stringContaining("exited with code 1") });
  expect(user.read(unit)).toContain(`"--data" "${fs.realpathSync(user.path(""))}/my data"`);
  expect(user.read(unit).match(/LOOPWATCH_\w+/g)).toEqual(["LOOPWATCH_LOG_LEVEL"]);
  expect(fs.statSync(user.path(unit)).mode & 0o077).toBe(0);

  user.write("shown", "MainPID=812\nExecMainStatus=0\nActiveState=active\nSubState=running\n");
  user.write("calls", "");
  const installing = install();
  await until(() => user.read("calls").includes("restart"));
  const started = http.createServer((_request, response) => response.end("{}"));
  await once(started.listen(port, "127.0.0.1"), "listening");
  onTestFinished(() => started.close().closeAllConnections());
  expect(await installing).toMatchObject({ code: 0, stdout: expect.stringContaining("Loopwatch is ready") });
  expect((await install()).stdout).toContain("the service takes over");
  expect(await service("status")).toMatchObject({ code: 0, stdout: expect.stringContaining("loginctl enable-linger") });

  expect([(await service("remove")).code, user.read(unit), (await service("status")).code]).toEqual([0, "", 1]);
  user.write(unit, "[Service]\n");
  expect([(await install()).code, (await service("remove")).code, user.read(unit)]).toEqual([2, 2, "[Service]\n"]);
});
