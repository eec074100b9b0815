import type { Command } from "commander";
import type { Notice } from "@/lib/sdk";
import { flushMs } from "@/lib/sdk/config";
import { existingRun } from "./client/choose-run";
import { commandConnection, withClient } from "./client/connect";
import { attachFiles, readFiles } from "./client/files";
import { parseName } from "./terminal/options";
import { EXIT, printMessage } from "./terminal/output";

/** Long enough to hear of a full quota. After that the files are sent in the background. */
const FLUSH_MS = 10_000;

export function registerAttach(program: Command): void {
  program
    .command("attach")
    .description("show images or other files on a run, and print the id of each")
    .argument("<files...>", "each of at most 10 MiB")
    .option("--run <key>", "the run to show them on (default: LOOPWATCH_RUN, or the agent that calls)", parseName)
    .action(attach);
}

async function attach(paths: string[], flags: { run?: string }): Promise<void> {
  commandConnection(flags.run);
  const [files, run] = [readFiles(paths), existingRun(flags.run)];
  let refused = false;
  const onNotice = ({ kind, message }: Notice) => {
    refused ||= kind === "rejected";
    printMessage(message);
  };
  await withClient(
    async (client) => {
      const evidence = attachFiles(client, files);
      // Without words, which would take the place of the agent's last ones.
      if (run) client.report({ run, type: "message", text: "", evidence });
      else printMessage("No run was named, so these show only where an event or a request names their ids.");
      for (const { attachment } of evidence) console.log(attachment);
      const flushed = await client.flush({ timeoutMs: flushMs(FLUSH_MS) });
      if (flushed.kind === "away" && client.durable) printMessage("The files wait in the spool, and are sent later.");
      if (flushed.kind === "refused") printMessage(`The files were refused: ${flushed.detail}`);
      return refused ? EXIT.usage : EXIT.ok;
    },
    { run, refusalFails: true, onNotice },
  );
}
