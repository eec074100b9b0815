import { Loopwatch, type Notice } from "@/lib/sdk";
import { EXIT, say } from "./output";

/** A command should not hold up a script for long on account of a server that hangs. */
const LAST_FLUSH_MS = 3000;

/**
 * Runs a command with a client, sends what is left, and sets the exit code. With `refusalFails`, events that were
 * refused or could not be kept make that code 2.
 */
export async function withClient(
  work: (client: Loopwatch) => Promise<number>,
  { refusalFails = false, onNotice = (notice: Notice) => say(notice.message) } = {},
): Promise<void> {
  const client = new Loopwatch({ onNotice });
  try {
    process.exitCode = await work(client);
  } finally {
    const { kind } = await client.close({ timeoutMs: LAST_FLUSH_MS });
    if (refusalFails && (kind === "refused" || (kind === "away" && !client.durable))) process.exitCode = EXIT.usage;
  }
}
