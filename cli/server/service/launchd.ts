import fs from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { runProgram } from "@/cli/machine/run-program";
import { LoopwatchError } from "@/lib/sdk/errors";
import { MARK, type ServiceManager, succeeded } from "./manager";

const LABEL = "local.loopwatch";
const LOG = "Library/Logs/loopwatch.log";
/** launchd kills a job 20 seconds after it asked it to stop. */
const UNLOAD_MS = 25_000;

const string = (text: string) =>
  `<string>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")}</string>`;

const launchctl = (...args: string[]) => succeeded(`launchctl ${args.join(" ")}`, runProgram("launchctl", args));

export function launchd(): ServiceManager {
  const file = path.join(homedir(), "Library", "LaunchAgents", `${LABEL}.plist`);
  const log = path.join(homedir(), LOG);
  const domain = `gui/${process.getuid?.()}`;
  const job = `${domain}/${LABEL}`;
  const print = () => runProgram("launchctl", ["print", job]);

  async function stop() {
    if (!print().ok) return;
    // `bootout` can return, even with an error, while the job is still ending, and `bootstrap` fails until it has.
    const { said } = runProgram("launchctl", ["bootout", job]);
    for (const until = Date.now() + UNLOAD_MS; print().ok; await sleep(250))
      if (Date.now() > until) throw new LoopwatchError("service", `launchd did not stop ${job}. ${said}`);
  }

  return {
    file,
    logs: `tail ~/${LOG}`,

    render: ({ program, args, env }) =>
      [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">',
        `<!-- ${MARK} -->`,
        '<plist version="1.0">',
        "<dict>",
        `  <key>Label</key>${string(LABEL)}`,
        "  <key>ProgramArguments</key>",
        "  <array>",
        ...[program, ...args].map((each) => `    ${string(each)}`),
        "  </array>",
        "  <key>EnvironmentVariables</key>",
        "  <dict>",
        ...Object.entries(env).map(([name, value]) => `    <key>${name}</key>${string(value)}`),
        "  </dict>",
        "  <key>RunAtLoad</key><true/>",
        "  <key>KeepAlive</key><true/>",
        // Any other type has its CPU and disk throttled.
        `  <key>ProcessType</key>${string("Interactive")}`,
        `  <key>StandardOutPath</key>${string(log)}`,
        `  <key>StandardErrorPath</key>${string(log)}`,
        "</dict>",
        "</plist>",
        "",
      ].join("\n"),

    check() {
      if (runProgram("launchctl", ["print", domain]).ok) return;
      throw new LoopwatchError(
        "service",
        "This user is not logged in at the Mac's screen, which launchd needs. Log in there first.",
      );
    },

    async start() {
      await stop();
      // Made here to be private, since it may hold the set-up link.
      fs.mkdirSync(path.dirname(log), { recursive: true });
      fs.appendFileSync(log, "", { mode: 0o600 });
      launchctl("enable", job);
      launchctl("bootstrap", domain, file);
    },

    stop,

    state() {
      const { stdout } = print();
      const pid = /^\s*pid = (\d+)/m.exec(stdout)?.[1];
      const code = /^\s*last exit code = (\d+)/m.exec(stdout)?.[1];
      if (pid) return { kind: "running", pid };
      return code ? { kind: "exited", code } : { kind: "stopped" };
    },

    lifetime: () => "It starts when you log in, and runs until you log out. A locked screen does not stop it.",
  };
}
