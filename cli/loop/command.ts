import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import type { Command } from "commander";
import { type CheckFlags, planChecks, withCheckOptions } from "@/cli/checks/options";
import { runToOwn } from "@/cli/choose-run";
import { withClient } from "@/cli/client";
import { interruptedBy, interruption, signalExitCode, whyEnded } from "@/cli/interrupt";
import { parseCount, parseSeconds, parseText, runOption } from "@/cli/options";
import { EXIT, say } from "@/cli/output";
import { workplace } from "@/cli/workplace";
import { messageOf } from "@/lib/sdk/errors";
import { repeat } from "./repeat";
import { referInScript } from "./script";

type Flags = CheckFlags & { run?: string; title?: string; goal?: string; attempts: number; askTimeout?: number };

export function registerLoop(program: Command): void {
  const command = program
    .command("loop")
    .description("run an agent, then the checks, and again until they pass; then ask a person")
    .usage("[options] -- <agent command...>")
    .argument("<agent...>", "the agent's command; {feedback} in an argument becomes the last attempt's failures");
  withCheckOptions(command)
    .option("--attempts <n>", "attempts before a person is asked", parseCount, 3)
    .option("--ask-timeout <seconds>", "give up if nobody answers in this time (default: never)", parseSeconds)
    .addOption(runOption())
    .option("--title <text>", "the run's title", parseText)
    .option("--goal <text>", "what the run is for")
    .passThroughOptions()
    .action(loop);
}

async function loop(command: string[], flags: Flags): Promise<void> {
  const plan = planChecks(flags);
  // A script that cannot take the feedback is refused before there is a run.
  referInScript(command);
  const { key, parent } = runToOwn("loop", flags.run);
  const names = new Intl.ListFormat("en").format(plan.checks.map((check) => check.name));
  const interrupt = interruption();
  await withClient(async (client) => {
    const folder = mkdtempSync(join(tmpdir(), "loopwatch-"));
    const run = client.run(key).start({
      title: flags.title ?? `Make ${names} pass in ${basename(process.cwd())}`,
      goal: flags.goal ?? `These pass: ${plan.checks.map((check) => check.command).join("; ")}`,
      harness: "loopwatch loop",
      unattended: true,
      parent,
      ...workplace(),
    });
    run.keepAlive();
    const controls = run.controls();
    const signal = AbortSignal.any([interrupt, controls.stopped]);
    try {
      const settings = { command, plan, attempts: flags.attempts, askTimeout: flags.askTimeout };
      const feedbackFile = join(folder, "feedback.txt");
      const end = await repeat({ ...settings, run, controls, signal, feedbackFile, canAsk: client.configured });
      const summary = end.outcome === "cancelled" ? whyEnded(signal) : end.summary;
      run.finish(end.outcome, summary);
      say(run.url ? `${summary} ${run.url}` : summary);
      const interrupted = end.outcome === "cancelled" && interruptedBy(signal);
      if (interrupted) return signalExitCode(interrupted);
      return end.outcome === "succeeded" ? EXIT.ok : EXIT.failed;
    } catch (error) {
      run.finish("failed", messageOf(error));
      throw error;
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  });
}
