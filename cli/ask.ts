import { createHash } from "node:crypto";
import { type Command, Option } from "commander";
import { clip } from "@/lib/protocol/text";
import { type Ask, findConnection, LoopwatchError, type Run } from "@/lib/sdk";
import { messageOf } from "@/lib/sdk/errors";
import { existingRun, newRunKey } from "./choose-run";
import { withClient } from "./client";
import { interruptedBy, interruption, signalExitCode } from "./interrupt";
import { parseName, parseSeconds, parseText, repeated, runOption } from "./options";
import { EXIT, say } from "./output";
import { printAnswer } from "./print-answer";
import { workplace } from "./workplace";

interface Flags {
  run?: string;
  key?: string;
  option?: string[];
  text?: boolean;
  context?: string;
  command?: string;
  timeout?: number;
  wait: boolean;
  json?: boolean;
}

export function registerAsk(program: Command): void {
  program
    .command("ask")
    .description("ask a person, wait, and print the answer")
    .argument("<title>", "what is asked", parseText)
    .addOption(runOption())
    .option("--option <label>", "ask a question with this choice (repeatable)", repeated(parseText))
    .option("--text", "ask a question with a free-text answer")
    .option("--context <markdown>", "what the person needs to know")
    .addOption(
      new Option("--command <command>", "the command to approve; it is shown, not run").conflicts(["option", "text"]),
    )
    .option("--key <key>", "names this request, so that asking again resumes it", parseName)
    .option("--timeout <seconds>", "let the request expire after this long (default: never)", parseSeconds)
    .option("--no-wait", "print the request's id and go on; `loopwatch wait ID` collects the answer")
    .option("--json", "print the whole request as JSON")
    .action(ask);
}

function requestFor(title: string, flags: Flags): Ask {
  const options = flags.option?.map((label) => ({ label }));
  return {
    kind: options || flags.text ? "question" : "approval",
    title,
    key: flags.key,
    context: flags.context,
    questions: options && [{ id: "answer", text: title, options }],
    action: flags.command ? { tool: "Bash", input: { command: flags.command } } : undefined,
    expiresInSeconds: flags.timeout,
    // The caller goes on, and a finished run keeps only such requests.
    blocking: flags.wait ? undefined : false,
  };
}

/** A key is unique only within its run, so the same key has to lead to the same run. */
const ownRunKey = (key: string | undefined) =>
  key ? `ask-${createHash("sha256").update(key).digest("hex").slice(0, 16)}` : newRunKey("ask");

async function ask(title: string, flags: Flags): Promise<void> {
  findConnection();
  const given = existingRun(flags.run);
  const signal = interruption();
  // A supervisor that restarts this command expects to find the request still there.
  if (flags.key) signal.addEventListener("abort", () => leavePending(interruptedBy(signal)));
  await withClient(async (client) => {
    const run = client.run(given ?? ownRunKey(flags.key));
    const own = given ? null : run.start({ title: clip(title, 200), harness: "loopwatch ask", ...workplace() });
    try {
      return await (flags.wait ? askAndWait : askAndGo)({ run, own, request: requestFor(title, flags), flags, signal });
    } catch (error) {
      // After a clash of keys the run is another waiter's, and finishing it would withdraw that one's request.
      const clash = error instanceof LoopwatchError && error.code === "key_reused";
      if (!clash) own?.finish("failed", messageOf(error));
      throw error;
    }
  });
}

function leavePending(signal: NodeJS.Signals | undefined): void {
  if (!signal || signal === "SIGINT") return;
  say("The request stays pending. Ask again with the same --key to go on waiting.");
  process.exit(signalExitCode(signal));
}

type Asking = { run: Run; own: Run | null; request: Ask; flags: Flags; signal: AbortSignal };

async function askAndWait({ run, own, request, flags, signal }: Asking): Promise<number> {
  const answer = await run.ask(request, { signal, onPending: ({ url }) => say(`Waiting for a person: ${url}`) });
  own?.finish("by" in answer ? "succeeded" : "cancelled", `The request was ${answer.outcome}.`);
  return printAnswer(answer, flags.json);
}

async function askAndGo({ run, own, request, flags, signal }: Asking): Promise<number> {
  const filed = await run.request(request, { signal });
  own?.finish(filed ? "succeeded" : "cancelled", filed ? "Asked without waiting." : "The request was never filed.");
  if (!filed) return printAnswer({ outcome: signal.aborted ? "withdrawn" : "expired", request: null }, flags.json);
  console.log(flags.json ? JSON.stringify(filed) : filed.id);
  say(`Asked: ${filed.url}`);
  return EXIT.ok;
}
