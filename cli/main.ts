import { Command, CommanderError } from "commander";
import { LoopwatchError } from "@/lib/sdk/errors";
import { version } from "../package.json";
import { registerAsk } from "./ask";
import { registerAttach } from "./attach";
import { registerAudit } from "./audit/command";
import { registerChecks } from "./checks/command";
import { registerDemo } from "./demo";
import { registerEmit } from "./emit/command";
import { registerHarnessCommands } from "./harnesses/commands";
import { registerIdle } from "./idle";
import { registerImport } from "./import/command";
import { registerLoop } from "./loop/command";
import { registerProject } from "./projects/command";
import { registerResume } from "./resume";
import { registerRun } from "./run";
import { registerServerCommands } from "./server/commands";
import { registerPhone } from "./server/phone/command";
import { registerService } from "./server/service/command";
import { EXIT, printMessage } from "./terminal/output";
import { registerVerify } from "./verify";
import { registerWait } from "./wait";

const program = new Command("loopwatch")
  .description("A review dashboard for AI agents that run unattended.")
  .version(version)
  .enablePositionalOptions()
  .showHelpAfterError("Add --help to see the usage.")
  .exitOverride();

registerServerCommands(program);
registerPhone(program);
registerService(program);
registerLoop(program);
registerRun(program);
registerVerify(program);
registerChecks(program);
registerAsk(program);
registerWait(program);
registerAttach(program);
registerEmit(program);
registerIdle(program);
registerHarnessCommands(program);
registerProject(program);
registerResume(program);
registerImport(program);
registerAudit(program);
registerDemo(program);

program.parseAsync().catch((error: unknown) => {
  if (error instanceof LoopwatchError) printMessage(error.message);
  else if (!(error instanceof CommanderError)) console.error(error);
  // Never 1, which a script would read as "rejected" or "the checks failed".
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.ok : EXIT.usage;
});
