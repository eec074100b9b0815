import { type ChildProcess, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { onTestFailed, onTestFinished } from "vitest";
import { CLI, hasEnded, isolatedEnv, removeFolder, tempFolder, until } from "../../support/process";
import { startModel } from "./model";
import { CLIS, type Program } from "./programs";

export const PATIENCE_MS = 90_000;

/** Codex leaves a daemon running, from a copy of itself in the test's own home. */
function endDaemons(root: string): void {
  const pids = spawnSync("pgrep", ["-f", `^${root}/`], { encoding: "utf8" }).stdout.match(/\d+/g);
  if (pids) spawnSync("kill", ["-KILL", ...pids]);
}

/** A person's machine for one test: an empty home, a repository, one CLI and its scripted model. */
export async function openDesk(program: Program) {
  const root = fs.realpathSync(tempFolder("desk"));
  const [home = "", repo = "", bin = "", tmp = ""] = ["home", "shop", "bin", "tmp"].map((name) =>
    path.join(root, name),
  );
  for (const folder of [home, repo, bin, tmp]) fs.mkdirSync(folder);
  fs.symlinkSync(CLI, path.join(bin, "loopwatch"));
  const model = await startModel();
  const env: Record<string, string> = {
    ...isolatedEnv(home),
    PATH: [bin, `${CLIS}/node_modules/.bin`, path.dirname(process.execPath), "/usr/bin", "/bin"].join(":"),
    TMPDIR: tmp,
    LANG: "C.UTF-8",
    SHELL: "/bin/bash",
    ...program.prepare({ home, repo, model: model.url }),
  };
  // Codex runs commands in a login shell, whose /etc/profile sets a PATH of its own.
  fs.writeFileSync(path.join(home, ".bash_profile"), `export PATH='${env.PATH}'\n`);
  const options = { cwd: repo, env: env as NodeJS.ProcessEnv };
  const exec = (file: string, ...args: string[]) =>
    execFileSync(file, args, { ...options, encoding: "utf8", stdio: "pipe" });
  exec("git", "init", "--quiet", "--initial-branch", "trunk");
  // Tests mark a step with a file that has no extension. As a change, it would turn a turn's question into a review.
  fs.mkdirSync(path.join(repo, ".git", "info"), { recursive: true });
  fs.writeFileSync(path.join(repo, ".git", "info", "exclude"), "*\n!*.*\n!*/\n");
  exec("git", "config", "user.name", "Test");
  exec("git", "config", "user.email", "test@example.com");

  const children: ChildProcess[] = [];
  let log = "";
  let hasTerminal = false;
  const tmux = (...args: string[]) => exec("tmux", "-S", path.join(root, "tmux"), ...args);
  const screen = () => tmux("capture-pane", "-p", "-J", "-S", "-200");

  function start([file = "", ...args]: string[], more: Record<string, string> = {}) {
    const child = spawn(file, args, {
      ...options,
      env: { ...options.env, ...more },
      detached: true,
      stdio: ["ignore", "pipe", "pipe"],
    });
    children.push(child);
    child.on("exit", (code, signal) => {
      log += `[${file} exited with ${code ?? signal}, after ${model.requests.length} calls of the model]\n`;
    });
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        output += chunk;
        log += chunk;
      });
    }
    return Object.assign(
      once(child, "close").then(([code]) => ({ code, output })),
      { child },
    );
  }

  onTestFailed(() => console.error(log));
  onTestFinished(async () => {
    if (hasTerminal) {
      log += screen();
      tmux("kill-server");
    }
    for (const child of children) if (child.pid && !hasEnded(child)) process.kill(-child.pid, "SIGKILL");
    endDaemons(root);
    model.close();
    // A CLI that is closing may still write there.
    await until(() =>
      Promise.resolve()
        .then(() => removeFolder(root))
        .then(
          () => true,
          () => false,
        ),
    );
  });

  return {
    home,
    repo,
    env,
    model,
    start,
    loopwatch: (...args: string[]) => start([process.execPath, CLI, ...args]),
    has: (file: string) => fs.existsSync(path.join(repo, file)),
    /** Starts a command in a real terminal. */
    terminal(command: string[]) {
      hasTerminal = true;
      tmux("new-session", "-d", "-x", "160", "-y", "50", ...command, ";", "set", "remain-on-exit", "on");
      const has = (words: string) => screen().includes(words);
      const shows = (words: string) => until(() => has(words), `the terminal to show "${words}"`, PATIENCE_MS);
      const press = (key: string) => tmux("send-keys", key);
      /** A dialog ignores keys in its first moments. */
      const pressUntil = (key: string, done: () => boolean) =>
        until(
          async () => {
            if (!done()) press(key);
            return until(done, "the key to act", 3000).catch(() => false);
          },
          `${key} to act`,
          PATIENCE_MS,
        );
      /** Hangs up on the program, as closing its window does. */
      const close = () => tmux("respawn-pane", "-k", "true");
      return { has, shows, press, pressUntil, close };
    },
  };
}

export type Desk = Awaited<ReturnType<typeof openDesk>>;
