import type { Command } from "commander";
import { type CheckFlags, planChecks, withCheckOptions } from "./checks/options";
import { describeRound, runChecks } from "./checks/run-checks";
import { existingRun, newRunKey } from "./choose-run";
import { withClient } from "./client";
import { interruptedBy, interruption, signalExitCode } from "./interrupt";
import { runOption } from "./options";
import { EXIT, say } from "./output";
import { workplace } from "./workplace";

export function registerVerify(program: Command): void {
  withCheckOptions(program.command("verify").description("run checks and report them as a verdict"))
    .addOption(runOption())
    .action(verify);
}

async function verify(flags: CheckFlags & { run?: string }): Promise<void> {
  const plan = planChecks(flags);
  const given = existingRun(flags.run);
  const signal = interruption();
  await withClient(
    async (client) => {
      const run = client.run(given ?? newRunKey("verify"));
      const title = `Verify ${plan.checks.map((check) => check.name).join(", ")}`;
      if (!given) run.start({ title, harness: "loopwatch verify", ...workplace() });
      run.keepAlive();
      const round = await runChecks(run, plan, { env: {}, signal });
      if (!round) {
        if (!given) run.finish("cancelled", "Interrupted before the checks ended.");
        return signalExitCode(interruptedBy(signal) ?? "SIGTERM");
      }
      if (!given) run.finish(round.passed ? "succeeded" : "failed", describeRound(round));
      if (round.faults.some((check) => check.empty)) say("A check that ran no tests is not a pass. See --allow-empty.");
      return round.passed ? EXIT.ok : EXIT.failed;
    },
    { refusalFails: true },
  );
}
