import type { Command } from "commander";
import { within } from "@/lib/sdk/retry";
import { withClient } from "./client";
import { interruption } from "./interrupt";
import { parseName, parseSeconds } from "./options";
import { EXIT, say } from "./output";
import { printAnswer } from "./print-answer";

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
  await withClient(async (client) => {
    const answer = await within(timeout * 1000, interruption(), (signal) => client.wait(id, { signal }));
    if (answer) return printAnswer(answer, json);
    say("No answer yet.");
    return EXIT.unanswered;
  });
}
