import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { uniqueKey } from "../../support/api";
import { ROOT } from "../../support/process";
import { workspace } from "./workspace";

const hookOf = (checkout: string) => join(checkout, "dist", "loopwatch-hook.cjs");
export const HOOK = hookOf(ROOT);

/** The hook tells a headless Codex or Gemini CLI by its parent's arguments, so it needs a parent that has them. */
const PARENT = `
const [args, input] = [JSON.parse(process.env.HOOK_ARGS), require("node:fs").readFileSync(0)];
const stdio = ["pipe", "inherit", "inherit"];
process.exit(require("node:child_process").spawnSync(process.execPath, args, { input, stdio }).status);`;

/** A workspace whose files may lie in folders that are not there yet. */
export function home(server?: { url: string; token?: string }) {
  const user = workspace(server);
  function put(name: string, content: string | Buffer) {
    mkdirSync(dirname(user.path(name)), { recursive: true });
    writeFileSync(user.path(name), content);
  }
  return { ...user, put };
}

/** `args`: those of the harness's own process. `checkout`: whose hook is installed. */
type Options = {
  headless?: boolean;
  args?: string[];
  flags?: string[];
  env?: Record<string, string>;
  checkout?: string;
};

/** Plays a harness: one conversation, whose payloads go to the built hook. */
export function conversation(name: string, server: { url: string; token?: string }, options: Options = {}) {
  const user = home(server);
  const run = uniqueKey(name);
  let script = hookOf(options.checkout ?? ROOT);
  const env = {
    LOOPWATCH_HOOK_WAIT_MS: "30000",
    ...(options.headless && { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" }),
    ...options.env,
  };
  const underParent = options.headless && name !== "claude-code";
  const own = options.args ?? (underParent && [name === "codex" ? "exec" : "-p"]);
  function feed(input: string) {
    const args = [script, name, ...(options.flags ?? [])];
    const command = own ? ["-e", PARENT, "--", ...own] : args;
    return user.startNode(command, { input, env: { HOOK_ARGS: JSON.stringify(args), ...env } });
  }

  /** Calls the hook, and gives what it tells the harness: null for nothing. */
  function hook(event: string, fields: object = {}) {
    const common = { session_id: run, cwd: user.path(""), transcript_path: user.path("transcript") };
    const { child, done } = feed(JSON.stringify({ ...common, hook_event_name: event, ...fields }));
    const told = done.then(({ code, stdout, stderr }) => {
      expect(code, stderr).toBe(0);
      return stdout ? JSON.parse(stdout) : null;
    });
    return Object.assign(told, { child });
  }

  return {
    ...user,
    run,
    feed,
    hook,
    /** Replaces the hook in the middle of the conversation, as an upgrade does. */
    install(checkout: string) {
      script = hookOf(checkout);
    },
    /** Adds rows to the transcript. */
    record: (...rows: object[]) =>
      appendFileSync(user.path("transcript"), rows.map((row) => `${JSON.stringify(row)}\n`).join("")),
  };
}

export const bash = (command: string, id?: string) => ({ tool_name: "Bash", tool_input: { command }, tool_use_id: id });

/** What a PermissionRequest hook decided. */
export const decisionIn = (told) => told?.hookSpecificOutput.decision ?? null;
