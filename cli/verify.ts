import type { Command } from "commander";
import { VERIFY_HARNESS } from "@/lib/present/run";
import { type CheckFlags, planChecks, withCheckOptions } from "./checks/options";
import { describeVerdict, runChecks } from "./checks/run-checks";
import { enclosingRuns, existingRun, newRunKey } from "./client/choose-run";
import { withClient } from "./client/connect";
import { workplace } from "./machine/workplace";
import { placeOf } from "./saved-checks/store";
import { interruptedBy, interruption, signalExitCode } from "./terminal/interrupt";
import { runOption } from "./terminal/options";
import { EXIT, printMessage } from "./terminal/output";
import { runWorkingIn, worktreeOfRun } from "./worktree/presence";
import { reportSnapshot, takeSnapshot } from "./worktree/snapshot";

export function registerVerify(program: Command): void {
  withCheckOptions(program.command("verify").description("run checks and report them as a verdict"))
    .addOption(runOption())
    .action(verify);
}

async function verify(flags: CheckFlags & { run?: string }): Promise<void> {
  const plan = planChecks(flags);
  const root = placeOf(".")?.root;
  const named = existingRun(flags.run);
  const given = named ?? (root && runWorkingIn(root));
  const signal = interruption();
  await withClient(
    async (client) => {
      const run = client.run(given ?? newRunKey("verify"));
      const title = `Verify ${plan.checks.map((check) => check.name).join(", ")}`;
      if (!given) run.start({ title, harness: VERIFY_HARNESS, ...workplace() });
      run.keepAlive();
      const snapshot = async () => {
        if (given && root && worktreeOfRun(given) === root) reportSnapshot(run, await takeSnapshot(given));
      };
      if (given && !named) printMessage(`Reporting to ${given}, the run that works in this worktree.`);
      await snapshot();
      const verdict = await runChecks(run, plan, { signal, waiting: enclosingRuns() });
      // Also after a wait for the lock, in which the work may have moved on.
      await snapshot();
      if (!verdict) {
        if (!given) run.finish("cancelled", "Interrupted before the checks ended.");
        return signalExitCode(interruptedBy(signal) ?? "SIGTERM");
      }
      if (!given) run.finish(verdict.passed ? "succeeded" : "failed", describeVerdict(verdict));
      if (verdict.outdated)
        printMessage(
          "Files changed while the checks ran, so this verifies nothing. If a check writes them, put them in .gitignore.",
        );
      if (verdict.failures.some((check) => check.empty))
        printMessage("A check that ran no tests is not a pass. See --allow-empty.");
      return verdict.passed ? EXIT.ok : EXIT.failed;
    },
    { run: given, refusalFails: true },
  );
}
