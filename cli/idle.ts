import { Argument, type Command } from "commander";
import type { IdleReason } from "@/lib/sdk";
import { existingRun, newRunKey } from "./client/choose-run";
import { commandConnection, withClient } from "./client/connect";
import { workplace } from "./machine/workplace";
import { runOption } from "./terminal/options";
import { EXIT } from "./terminal/output";

/** Also the title of a run that has no other. */
const REASONS: Record<IdleReason, string> = {
  no_work: "An agent has no work left",
  needs_person: "An agent needs a person",
  resource_down: "An agent is missing a resource",
  rate_limited: "An agent is rate limited",
  unexplained: "An agent has stopped",
};

export function registerIdle(program: Command): void {
  program
    .command("idle")
    .description("say why the agent is stopping")
    .addArgument(new Argument("<reason>", "why").choices(Object.keys(REASONS)))
    .argument("[message...]", "what a person should know")
    .addOption(runOption())
    .action(idle);
}

async function idle(reason: IdleReason, words: string[], flags: { run?: string }): Promise<void> {
  commandConnection(flags.run);
  const given = existingRun(flags.run);
  await withClient(
    async (client) => {
      const run = client.run(given ?? newRunKey("idle"));
      if (!given) run.start({ title: REASONS[reason], ...workplace() });
      run.report({ type: "run.idle", reason, message: words.join(" ") || undefined });
      return EXIT.ok;
    },
    { run: given, refusalFails: true },
  );
}
