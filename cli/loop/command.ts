import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import type { Command } from "commander";
import { type CheckFlags, planChecks, withCheckOptions } from "@/cli/checks/options";
import { runToOwn } from "@/cli/client/choose-run";
import { withClient } from "@/cli/client/connect";
import { workplace } from "@/cli/machine/workplace";
import { placeOf } from "@/cli/saved-checks/store";
import { interruptedBy, interruption, signalExitCode, whyEnded } from "@/cli/terminal/interrupt";
import { parseCount, parseSeconds, parseText, runOption } from "@/cli/terminal/options";
import { EXIT, printMessage } from "@/cli/terminal/output";
import { forgetStartOutside, markEnded } from "@/cli/worktree/presence";
import { beginSnapshots, reportSnapshot } from "@/cli/worktree/snapshot";
import { LOOP_HARNESS } from "@/lib/protocol/runs";
import { LoopwatchError, messageOf } from "@/lib/sdk/errors";
import { preventIdleSleep } from "@/lib/system/idle-sleep";
import { keepPipedPrompt, type PipedPrompt } from "./piped-prompt";
import { repeat, treeOf } from "./repeat";
import { referInScript } from "./script";

type Flags = CheckFlags & {
  run?: string;
  title?: string;
  goal?: string;
  attempts: number;
  attemptTimeout?: number;
  askTimeout?: number;
  review?: boolean;
};

export function registerLoop(program: Command): void {
  const command = program
    .command("loop")
    .description("run an agent, then the checks, and again until they pass; then ask a person")
    .usage("[options] -- <agent command...>")
    .argument("<agent...>", "the agent's command; {feedback} in an argument becomes the last attempt's failures");
  withCheckOptions(command)
    .option("--attempts <n>", "attempts before a person is asked", parseCount, 3)
    .option(
      "--attempt-timeout <seconds>",
      "end an agent that runs longer, and check its work (default: never)",
      parseSeconds,
    )
    .option("--ask-timeout <seconds>", "give up if nobody answers in this time (default: never)", parseSeconds)
    .option("--review", "once the checks pass, wait for Accept or Send back")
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
    if (flags.review && !client.configured)
      throw new LoopwatchError(
        "usage",
        "--review needs a server, and none is configured. Start one with `loopwatch serve`.",
      );
    const review = flags.review || (process.env.LOOPWATCH_REVIEW === "1" && client.configured);
    const folder = mkdtempSync(join(tmpdir(), "loopwatch-"));
    const run = client.run(key).start({
      title: flags.title ?? `Make ${names} pass in ${basename(process.cwd())}`,
      goal: flags.goal ?? `These pass: ${plan.checks.map((check) => check.command).join("; ")}`,
      harness: LOOP_HARNESS,
      unattended: true,
      review: review || undefined,
      parent,
      ...workplace(),
    });
    run.keepAlive();
    const allowSleep = preventIdleSleep();
    const controls = run.controls();
    const signal = AbortSignal.any([interrupt, controls.stopped]);
    let prompt: PipedPrompt | null = null;
    try {
      prompt = await keepPipedPrompt(join(folder, "prompt.txt"), signal);
      forgetStartOutside(key, placeOf(".")?.root);
      const start = await beginSnapshots(key, process.cwd(), { pid: process.pid });
      reportSnapshot(run, start);
      const { attempts, attemptTimeout, askTimeout } = flags;
      const settings = {
        command,
        prompt,
        plan,
        review,
        attempts,
        attemptTimeout,
        askTimeout,
        startTree: treeOf(start),
      };
      const feedbackFile = join(folder, "feedback.txt");
      const end = await repeat({ ...settings, run, controls, signal, feedbackFile, canAsk: client.configured });
      const summary = end.outcome === "cancelled" ? whyEnded(signal) : end.summary;
      run.finish(end.outcome, summary);
      printMessage(run.url ? `${summary} ${run.url}` : summary);
      const interrupted = end.outcome === "cancelled" && interruptedBy(signal);
      if (interrupted) return signalExitCode(interrupted);
      if ("unreviewed" in end) return EXIT.unanswered;
      return end.outcome === "succeeded" ? EXIT.ok : EXIT.failed;
    } catch (error) {
      run.finish("failed", messageOf(error));
      throw error;
    } finally {
      prompt?.close();
      allowSleep();
      markEnded(key);
      rmSync(folder, { recursive: true, force: true });
    }
  });
}
