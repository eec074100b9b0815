import { type Command, InvalidArgumentError, Option } from "commander";
import { ASK_HARNESS } from "@/lib/present/run";
import { type Ask, LoopwatchError, type Run } from "@/lib/sdk";
import { messageOf } from "@/lib/sdk/errors";
import { clip } from "@/lib/text/format";
import { sha256 } from "@/lib/text/hash";
import { maskSecrets } from "@/lib/text/secrets";
import { existingRun, newRunKey } from "./client/choose-run";
import { commandConnection, withClient } from "./client/connect";
import { attachFiles, readFiles } from "./client/files";
import { workplace } from "./machine/workplace";
import { interruptedBy, interruption, signalExitCode } from "./terminal/interrupt";
import { parseName, parseSeconds, parseText, repeated, runOption } from "./terminal/options";
import { EXIT, printMessage } from "./terminal/output";
import { printAnswer } from "./terminal/print-answer";

interface Flags {
  run?: string;
  key?: string;
  option?: string[];
  text?: boolean;
  context?: string;
  command?: string;
  attach?: string[];
  approvers?: string[];
  timeout?: number;
  wait: boolean;
  json?: boolean;
}

function parseApprovers(given: string, earlier: string[] = []): string[] {
  const addresses = given.split(",").map((address) => address.trim());
  if (!addresses.every((address) => /^[^\s@]+@[^\s@]+$/.test(address)))
    throw new InvalidArgumentError("Give an email address, or several with commas between.");
  return [...earlier, ...addresses];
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
    .option("--attach <file>", "an image or another file to show with it (repeatable)", repeated(parseText))
    .option(
      "--approver, --approvers <emails>",
      "let only these people decide (repeatable, or with commas between)",
      parseApprovers,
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
    approvers: flags.approvers,
    expiresInSeconds: flags.timeout,
    // Finishing a run withdraws its blocking requests, and with --no-wait the run finishes at once.
    blocking: flags.wait ? undefined : false,
  };
}

/** A key is unique only within its run, so the same key has to lead to the same run. */
const ownRunKey = (key: string | undefined) => (key ? `ask-${sha256(key).slice(0, 16)}` : newRunKey("ask"));

async function ask(title: string, flags: Flags): Promise<void> {
  commandConnection(flags.run);
  const given = existingRun(flags.run);
  const files = readFiles(flags.attach);
  const signal = interruption();
  // A supervisor that restarts this command expects to find the request still there.
  if (flags.key) signal.addEventListener("abort", () => leavePending(interruptedBy(signal)));
  await withClient(
    async (client) => {
      const run = client.run(given ?? ownRunKey(flags.key));
      const own = given
        ? null
        : run.start({ title: clip(maskSecrets(title), 200), harness: ASK_HARNESS, ...workplace() });
      try {
        return await (flags.wait ? askAndWait : askWithoutWaiting)({
          run,
          own,
          request: { ...requestFor(title, flags), evidence: files.length > 0 ? attachFiles(client, files) : undefined },
          flags,
          signal,
        });
      } catch (error) {
        // After a clash of keys the run is another waiter's, and finishing it would withdraw that one's request.
        const clash = error instanceof LoopwatchError && error.code === "key_reused";
        if (!clash) own?.finish("failed", messageOf(error));
        throw error;
      }
    },
    { run: given },
  );
}

function leavePending(signal: NodeJS.Signals | undefined): void {
  if (!signal || signal === "SIGINT") return;
  printMessage("The request stays pending. Ask again with the same --key to go on waiting.");
  process.exit(signalExitCode(signal));
}

type AskContext = { run: Run; own: Run | null; request: Ask; flags: Flags; signal: AbortSignal };

async function askAndWait({ run, own, request, flags, signal }: AskContext): Promise<number> {
  const answer = await run.ask(request, {
    signal,
    onPending: ({ url }) => printMessage(`Waiting for a person: ${url}`),
  });
  const summary = answer.outcome === "expired" ? "The request expired." : `The request was ${answer.outcome}.`;
  own?.finish("by" in answer ? "succeeded" : "cancelled", summary);
  return printAnswer(answer, flags.json);
}

async function askWithoutWaiting({ run, own, request, flags, signal }: AskContext): Promise<number> {
  const filed = await run.request(request, { signal });
  own?.finish(filed ? "succeeded" : "cancelled", filed ? "Asked without waiting." : "The request was never filed.");
  if (!filed) return printAnswer({ outcome: signal.aborted ? "withdrawn" : "expired", request: null }, flags.json);
  console.log(flags.json ? JSON.stringify(filed) : filed.id);
  printMessage(`Asked: ${filed.url}`);
  return EXIT.ok;
}
