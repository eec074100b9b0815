import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import { isolatedEnv, removeFolder, tempFolder } from "@/tests/support/process";
import { onPath } from "@/tests/support/programs";
import { launchd } from "./launchd";
import { systemd } from "./systemd";

const home = tempFolder("service home");
afterAll(() => removeFolder(home));
afterEach(() => vi.unstubAllEnvs());

const program = path.join(home, "100% my $node");
fs.writeFileSync(program, "#!/bin/sh\n", { mode: 0o755 });
const definition = {
  program,
  args: ["serve", "--data", `/home/zoë/R&D <"a"> it's 50%h \\ $HOME`],
  env: { DATABASE_URL: "postgres://me:p%40$s&@db/loopwatch" },
};
const [analyze, python] = [onPath("systemd-analyze"), onPath("python3")];

test.runIf(analyze)("systemd accepts the unit, and reads the variables and paths as they were given", () => {
  const file = path.join(home, "loopwatch.service");
  fs.writeFileSync(file, systemd().render(definition));
  const verify = (more = {}) =>
    spawnSync(analyze, ["--user", "verify", file], {
      encoding: "utf8",
      env: { ...isolatedEnv(home), XDG_RUNTIME_DIR: home, ...more },
    });
  const { status, stderr } = verify();
  expect([status, stderr.split("\n").filter((line) => line.includes("loopwatch.service"))]).toEqual([0, []]);
  const { stdout } = verify({ SYSTEMD_LOG_LEVEL: "debug" });
  expect(stdout).toContain(`Environment: DATABASE_URL=${definition.env.DATABASE_URL}`);
  // It shows a command quoted as for a shell, and turns `$$` into `$` only when it runs it.
  expect(stdout).toContain(String.raw`serve --data "/home/zoë/R&D <\"a\"> it's 50%h \\ \$\$HOME"`);
});

test.runIf(python)("a plist parser reads the launchd job as it was given", () => {
  const script = "import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))";
  const { stdout } = spawnSync(python, ["-c", script], { input: launchd().render(definition), encoding: "utf8" });
  expect(JSON.parse(stdout)).toMatchObject({
    Label: "local.loopwatch",
    ProgramArguments: [program, ...definition.args],
    EnvironmentVariables: definition.env,
    RunAtLoad: true,
    KeepAlive: true,
  });
});

test("launchd's job is unloaded before it is loaded again, and its state is read", async () => {
  vi.stubEnv("HOME", home);
  vi.stubEnv("PATH", home);
  const [job, calls] = [path.join(home, "job"), path.join(home, "calls")];
  const launchctl = String.raw`#!/bin/sh
case $1 in
  print) [ -s "$HOME/job" ] && exec /bin/cat "$HOME/job"; echo 'Could not find service' >&2; exit 113 ;;
  bootout) : > "$HOME/job" ;;
  bootstrap) [ -s "$HOME/job" ] && exit 5; printf '\tstate = running\n\tpid = 812\n\tlast exit code = (never exited)\n' > "$HOME/job" ;;
esac
echo "$1" >> "$HOME/calls"`;
  fs.writeFileSync(path.join(home, "launchctl"), launchctl, { mode: 0o755 });
  const manager = launchd();
  expect(manager.state()).toEqual({ kind: "stopped" });
  fs.writeFileSync(job, "\tstate = spawn scheduled\n\tlast exit code = 78: EX_CONFIG\n");
  expect(manager.state()).toEqual({ kind: "exited", code: "78" });
  await manager.start();
  expect(manager.state()).toEqual({ kind: "running", pid: "812" });
  expect(fs.readFileSync(calls, "utf8")).toBe("bootout\nenable\nbootstrap\n");
});
