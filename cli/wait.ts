import type { Command } from "commander";
import { withTimeout } from "@/lib/sdk/retry";
import { existingRun } from "./client/choose-run";
import { withClient } from "./client/connect";
import { interruption } from "./terminal/interrupt";
import { parseName, parseSeconds } from "./terminal/options";
import { EXIT, printMessage } from "./terminal/output";
import { printAnswer } from "./terminal/print-answer";

export function registerWait(program: Command): void {
  program
    .command("wait")
    .description("wait for the answer to a request made with `ask --no-wait`")
    .argument("<id>", "the request's id", parseName)
    .option("--timeout <seconds>", "stop waiting after this long, and leave the request pending", parseSeconds)
    .option("--json", "print the whole request as JSON")
    .action(wait);
}

async function wait(id: string, { timeout = Infinity, json }: { timeout?: number; json?: boolean }): Promise<void> {
  await withClient(
    async (client) => {
      const answer = await withTimeout(timeout * 1000, interruption(), (signal) => client.wait(id, { signal }));
      if (answer) return printAnswer(answer, json);
      printMessage("No answer yet.");
      return EXIT.unanswered;
    },
    { run: existingRun(undefined) },
  );
}
