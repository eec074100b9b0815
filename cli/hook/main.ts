// The program that harnesses call: `hook.cjs HARNESS [--gate] [--listen | --watch]`, with a JSON payload on standard input.
import "./restore-environment";
import { CONNECTABLE, findConnectable } from "@/lib/harnesses/list";
import { loadAdapter } from "@/lib/harnesses/load-adapter";
import type { Adapter, HookContext, Reaction } from "@/lib/harnesses/shared/hooks/adapter";
import { INTERRUPTED } from "@/lib/protocol/withdrawal";
import { messageOf } from "@/lib/sdk/errors";
import type { JsonObject } from "@/lib/values/json";
import { parseObject } from "@/lib/values/json";
import { startInBackground } from "./background";
import { connectConversation } from "./binding";
import { runChecks } from "./checks";
import { answerDoctor } from "./doctor";
import { flushBeforeExit, handleEvent } from "./handle-event";
import { type Hook, recordFault, stateOf } from "./hook";
import { listen } from "./listener";
import { awaitWake } from "./pending-work";
import { undecided } from "./permission";
import { reportTypingToOthers } from "./presence";
import { harnessProcess, isAlive } from "./processes";
import { RunClient } from "./run-client";
import { takeSnapshot } from "./snapshots";
import { type RunFiles, runFiles } from "./state/files";
import { TURN } from "./state/machine";
import { readInput, write } from "./stdio";
import { watchTurn } from "./watcher";

const [name, ...flags] = process.argv.slice(2);
const optionValue = (option: string) => flags.find((flag) => flag.startsWith(`${option}=`))?.slice(option.length + 1);
const [gate, listening] = [flags.includes("--gate"), flags.includes("--listen")];
const job = jobOf();

/** What this process does, if it was not called for an event. */
function jobOf(): ((hook: Hook) => Promise<Reaction | null>) | null {
  const checks = optionValue("--check");
  if (checks) return (hook) => runChecks(hook, checks);
  if (flags.includes("--await-wake")) return awaitWake;
  if (flags.includes("--snapshot")) return takeSnapshot;
  if (flags.includes("--typed")) return reportTypingToOthers;
  return listening ? listen : flags.includes("--watch") ? watchTurn : null;
}

function harnessOf(adapter: Adapter, context: HookContext): RunFiles["harness"] {
  const files = runFiles(context.session);
  const known = files.get("harness");
  // A job is no child of the harness, which may even have ended before it started.
  if (known && (job || isAlive(known.pid))) return known;
  const found = harnessProcess();
  const closed = job && files.get("conversation");
  if (closed) return { pid: found.pid, headless: closed.headless, since: Date.now(), folder: closed.folder };
  const headless = adapter.isHeadless({ ...found, env: process.env });
  return { pid: found.pid, headless, since: Date.now(), folder: context.cwd };
}

function createHook(adapter: Adapter, context: HookContext, harness: RunFiles["harness"]): Hook {
  const key = context.agent?.run ?? context.session;
  const killed = new AbortController();
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) {
    process.on(signal, () => killed.abort(INTERRUPTED));
  }
  const client = new RunClient(connectConversation(context.session, harness.folder), key, recordFault);
  const state = stateOf(key, { context, harness, client });
  return { adapter, context, harness, client, state, killed: killed.signal };
}

async function serve(adapter: Adapter, context: HookContext, payload: JsonObject): Promise<number> {
  const event = job ? null : adapter.event(payload, { gate });
  const handle = event ? (hook: Hook) => handleEvent(hook, event) : job;
  if (!handle) return 0;
  const harness = harnessOf(adapter, context);
  let reaction: Reaction | null | undefined;
  try {
    const hook = createHook(adapter, context, harness);
    try {
      reaction = await handle(hook);
    } finally {
      await flushBeforeExit(hook);
    }
    if (adapter.wake !== "hook" && !harness.headless && !context.agent) {
      if (event?.kind === "turn_end" && hook.state.is(TURN.idle)) startInBackground(hook, "--listen");
      if (event?.kind === "prompt" && hook.state.is(TURN.busy)) startInBackground(hook, "--watch");
    }
  } catch (error) {
    recordFault(error);
    const asks = event && "prompt" in event && event.prompt && event.kind !== "terminal_prompt";
    if (asks && reaction === undefined) reaction = undecided(`Loopwatch failed: ${messageOf(error)}`);
  }
  if (listening && reaction?.kind === "continue" && adapter.wakeExitCode !== undefined) {
    await write("stderr", reaction.text);
    return adapter.wakeExitCode;
  }
  const output = reaction && adapter.output(reaction, payload, { env: process.env, headless: harness.headless });
  if (output) await write("stdout", JSON.stringify(output));
  return 0;
}

async function main(): Promise<number> {
  const known = findConnectable(name);
  if (!known) throw new Error(`The first argument must be one of ${CONNECTABLE.map((one) => one.name).join(", ")}.`);
  const given = optionValue("--context");
  const inherited = given ? (JSON.parse(given) as HookContext) : null;
  const payload = inherited ? {} : parseObject(await readInput());
  // `doctor` checks that the very command in the settings starts and finds the server.
  if (payload?.loopwatch_doctor) return answerDoctor();
  const adapter = await loadAdapter(known);
  const context = inherited ?? (payload && adapter.context(payload));
  if (!payload || !context) throw new Error("The payload is not a JSON object with a session id.");
  return serve(adapter, context, payload);
}

main()
  .catch(async (error: unknown) => {
    recordFault(error);
    await write("stderr", `loopwatch: ${messageOf(error)}`);
    // Exit code 2 blocks the tool call. A gate must fail that way, since the harness behind it asks nobody.
    return gate ? 2 : 1;
  })
  .then((code) => process.exit(code));
