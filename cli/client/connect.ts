import { type Connection, Loopwatch, LoopwatchError, type Notice } from "@/lib/sdk";
import { flushMs, NO_REPOSITORY } from "@/lib/sdk/config";
import { type Binding, bindingFor, bindingOfRun, connectionOf, inheritedBinding } from "../hook/binding";
import { callingRun } from "../hook/calling-run";
import { startDrainer } from "../hook/drainer/start";
import { EXIT, printMessage } from "../terminal/output";
import { existingRun } from "./choose-run";

/** A command should not hold up a script for long on account of a server that hangs. */
const LAST_FLUSH_MS = 3000;

/** A command reports to the project of its run, or else of the agent that calls it, in whatever folder it runs. */
function commandBinding(run: string | undefined): Binding {
  const known = run && ((run === process.env.LOOPWATCH_PARENT && inheritedBinding()) || bindingOfRun(run));
  if (known) return known;
  const caller = callingRun();
  return (caller && bindingOfRun(caller)) || bindingFor(".");
}

/** Throws if there is none. */
export const commandConnection = (run?: string): Connection => connectionOf(commandBinding(existingRun(run)));

/** Without a connection, the client itself says why it does not report. */
function destinationOf(run: string | undefined): { binding?: Binding; connection?: Connection } {
  let binding: Binding | undefined;
  try {
    binding = commandBinding(run);
    return { binding, connection: connectionOf(binding) };
  } catch (error) {
    if (error instanceof LoopwatchError) return { binding };
    throw error;
  }
}

interface ClientOptions {
  /** The run that it reports to, unless it starts one. */
  run?: string;
  /** Events that were refused or could not be kept make the exit code 2. */
  refusalFails?: boolean;
  onNotice?: (notice: Notice) => void;
}

/** Runs a command with a client, sends what is left, and sets the exit code. */
export async function withClient(
  work: (client: Loopwatch) => Promise<number>,
  { run, refusalFails = false, onNotice = (notice) => printMessage(notice.message) }: ClientOptions = {},
): Promise<void> {
  const { binding, connection } = destinationOf(run);
  const client = new Loopwatch({ ...connection, folder: binding ? binding.repository : ".", onNotice });
  if (binding) {
    // For every agent and check that this command starts, wherever it goes.
    process.env.LOOPWATCH_REPOSITORY = binding.repository ?? NO_REPOSITORY;
    process.env.LOOPWATCH_REPOSITORY_SINCE = String(binding.since);
  }
  try {
    process.exitCode = await work(client);
  } finally {
    const flushed = await client.close({ timeoutMs: flushMs(LAST_FLUSH_MS) });
    const { kind } = flushed;
    if (connection && kind === "away" && flushed.slow) startDrainer(connection);
    if (refusalFails && (kind === "refused" || (kind === "away" && !client.durable))) process.exitCode = EXIT.usage;
  }
}
