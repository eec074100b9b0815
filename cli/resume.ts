import { existsSync } from "node:fs";
import { hostname } from "node:os";
import { isatty } from "node:tty";
import type { Command } from "commander";
import { findConnectable } from "@/lib/harnesses/list";
import { loadAdapter } from "@/lib/harnesses/load-adapter";
import type { Directive } from "@/lib/protocol/directives";
import { type Connection, findConnection } from "@/lib/sdk/config";
import { fetchDirectives } from "@/lib/sdk/directives";
import { LoopwatchError, messageOf } from "@/lib/sdk/errors";
import { type Reply, refusalError } from "@/lib/sdk/transport";
import { runChild, showCommand } from "./child/start";
import { connectConversation } from "./hook/binding";
import { isAlive } from "./hook/processes";
import { RunClient } from "./hook/run-client";
import { StateMachine } from "./hook/state/engine";
import { runFiles } from "./hook/state/files";
import * as on from "./hook/state/machine";
import { SESSION } from "./hook/state/machine";
import { steerText } from "./hook/steer-text";
import { machineName } from "./machine/name";
import { interruption } from "./terminal/interrupt";
import { printMessage } from "./terminal/output";

/** Windows allows a command line 32,767 characters, and Linux an argument 128 KiB. */
const MAX_PROMPT_CHARS = 30_000;
const LONG_REVIEW =
  "I have reviewed your work and am sending it back. My review is long, so Loopwatch gives it to you in parts. Deal with each.";

export function registerResume(program: Command): void {
  program
    .command("resume")
    .description("continue an agent's conversation that has exited, with the review that was sent back")
    .argument("<key>", "the run's key")
    .argument("[options...]", "after --, options for the agent CLI in place of those that it had")
    .action(resume);
}

const cannot = (message: string) => new LoopwatchError("usage", message);
const clientFor = (connection: Connection, key: string) =>
  new RunClient(connection, key, (error) => printMessage(messageOf(error)));

function bodyOf<T>(connection: Connection, reply: Reply<T>): T {
  if (reply.kind === "ok") return reply.body;
  if (reply.kind === "refused") throw refusalError(connection, reply);
  throw new LoopwatchError("unreachable", `Cannot reach ${connection.url} (${reply.reason}).`);
}

/** The server's record of the run only words the error. It never chooses a command or a folder. */
async function whyNotHere(key: string): Promise<string> {
  const connection = findConnection();
  const { run } = bodyOf(connection, await clientFor(connection, key).hostStatus(AbortSignal.timeout(15_000)));
  if (!run)
    return `No run has the key "${key}", on this machine or in this project. Copy the command from the run's screen.`;
  if (!findConnectable(run.harness)?.resumes || run.parent)
    return `That run is not a conversation of a connected agent CLI, so it cannot be resumed.`;
  if (run.host && ![machineName(), hostname()].includes(run.host))
    return `That run was on ${run.host}. Resume it there.`;
  return "This machine has no record of that conversation. Resume it with the agent CLI itself: the review reaches it with your next prompt.";
}

async function sentBack(connection: Connection, key: string): Promise<Directive | undefined> {
  const { items } = bodyOf(connection, await fetchDirectives(connection, key));
  return items.find(({ id, review }) => review && !runFiles(key).get("steered", id));
}

async function resume(key: string, given: string[]): Promise<void> {
  const files = runFiles(key);
  const conversation = files.get("conversation");
  const harness = findConnectable(conversation?.harness);
  const adapter = harness && (await loadAdapter(harness));
  if (!conversation || !adapter?.resume) throw cannot(await whyNotHere(key));
  const { folder } = conversation;
  if (!existsSync(folder)) throw cannot(`The conversation's folder, ${folder}, is gone.`);

  const connection = connectConversation(key, folder);
  const client = clientFor(connection, key);
  const headless = conversation.headless || !isatty(0);
  const environment = { headless, subagent: false, now: Date.now, isAlive };
  const state = new StateMachine(files, environment, (event) => client.report(event));
  if (state.is(SESSION.open))
    throw cannot(
      `${adapter.label} still has that conversation open (process ${files.get("harness")?.pid}), and gets what is sent back there.`,
    );
  const steer = await sentBack(connection, key);
  if (!steer) throw cannot("Nothing that was sent back is waiting for that run. Use Send back on its screen first.");

  const text = steerText(steer);
  const fits = text.length <= MAX_PROMPT_CHARS;
  const earlier = files.get("resuming");
  if (earlier && !isAlive(earlier.pid)) state.apply(on.resumeEnded);
  if (!state.apply(on.resumeStarted, { pid: process.pid, steer: fits ? steer.id : undefined }))
    throw cannot("Another `loopwatch resume` is already continuing that run.");
  try {
    const options = given.length > 0 ? given : conversation.options;
    const commandWith = (prompt: string) => adapter.resume?.command({ session: key, prompt, headless, options }) ?? [];
    printMessage(`In ${folder}: ${showCommand(commandWith("{review}"))}`);
    process.chdir(folder);
    const ended = await runChild(commandWith(fits ? text : LONG_REVIEW), {
      // Some agent CLIs take their folder from PWD, and wait for a headless prompt's standard input to end.
      env: { PWD: folder },
      stdin: headless ? "ignore" : "inherit",
      output: "inherit",
      signal: interruption(),
    });
    if (ended.kind === "not_started") throw cannot(`${ended.reason} The review is still waiting.`);
    process.exitCode = ended.exitCode;
    // No hook saw the prompt, but an agent that ran to its end has had it.
    if (ended.exitCode === 0 && headless && state.apply(on.resumePrompted)) {
      await client.flush();
      printMessage(`${adapter.label} had the review, but its hooks reported nothing. Run \`loopwatch doctor\`.`);
    } else if (!files.get("steered", steer.id))
      printMessage("The review did not reach the agent, and is still waiting.");
  } finally {
    state.apply(on.resumeEnded);
  }
}
