import { homedir } from "node:os";
import path from "node:path";
import { runProgram } from "@/cli/machine/run-program";
import { LoopwatchError } from "@/lib/sdk/errors";
import { MARK, type ServiceManager, succeeded } from "./manager";

const UNIT = "loopwatch.service";

/** systemd reads C escapes inside quotes, and `%` as a specifier everywhere. */
const quoted = (text: string) => JSON.stringify(text).replaceAll("%", "%%");
/** It expands `$` in a command's arguments, but not in its program or in `Environment`. */
const argument = (text: string) => quoted(text).replaceAll("$", () => "$$");

const systemctl = (...args: string[]) =>
  succeeded(`systemctl --user ${args.join(" ")}`, runProgram("systemctl", ["--user", ...args]));

export const systemd = (): ServiceManager => ({
  file: path.join(process.env.XDG_CONFIG_HOME || path.join(homedir(), ".config"), "systemd", "user", UNIT),
  logs: "journalctl --user -u loopwatch",

  render: ({ program, args, env }) =>
    [
      `# ${MARK}`,
      "[Unit]",
      "Description=Loopwatch",
      "# Keeps trying while the port is in use or the database is away.",
      "StartLimitIntervalSec=0",
      "",
      "[Service]",
      `ExecStart=${[quoted(program), ...args.map(argument)].join(" ")}`,
      ...Object.entries(env).map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`),
      "Restart=always",
      "RestartSec=5",
      "",
      "[Install]",
      "WantedBy=default.target",
      "",
    ].join("\n"),

  check() {
    const { ok, missing, said } = runProgram("systemctl", ["--user", "show", "--property=Version"]);
    if (ok) return;
    const why = missing
      ? "This machine has no systemd."
      : `systemd does not answer for this user (${said}). Log in as the user itself, not through su or sudo.`;
    throw new LoopwatchError("service", `${why} Without it, have your own supervisor run \`loopwatch serve\`.`);
  },

  async start() {
    systemctl("daemon-reload");
    systemctl("enable", UNIT);
    systemctl("restart", UNIT);
  },

  async stop() {
    systemctl("disable", "--now", UNIT);
  },

  state() {
    const { stdout } = systemctl("show", UNIT, "--property=ActiveState,SubState,MainPID,ExecMainStatus");
    const field = (name: string) => new RegExp(`^${name}=(.*)$`, "m").exec(stdout)?.[1] ?? "";
    if (field("ActiveState") === "active") return { kind: "running", pid: field("MainPID") };
    const exited = field("ActiveState") === "failed" || field("SubState").startsWith("auto-restart");
    return exited ? { kind: "exited", code: field("ExecMainStatus") } : { kind: "stopped" };
  },

  lifetime() {
    const { stdout } = runProgram("loginctl", ["show-user", `${process.getuid?.()}`, "--property=Linger"]);
    return stdout.includes("Linger=yes")
      ? "It starts at boot, and runs while you are logged out."
      : "It runs only while you are logged in. To start it at boot and keep it after you log out: loginctl enable-linger";
  },
});
