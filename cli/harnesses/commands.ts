import { Argument, type Command, InvalidArgumentError } from "commander";
import { CONNECTABLE } from "@/lib/harnesses/list";
import { away } from "./away";
import { connect, disconnect, GATED } from "./connect";
import { doctor } from "./doctor";

const harness = () => new Argument("<harness>", "the agent CLI").choices(CONNECTABLE.map(({ name }) => name));

function parseMinutes(value: string): number {
  const minutes = value.trim() === "" ? Number.NaN : Number(value);
  if (minutes >= 0 && minutes <= 10_080) return minutes;
  throw new InvalidArgumentError("It must be a number of minutes, from 0 (never) to 10080.");
}

export function registerHarnessCommands(program: Command): void {
  program
    .command("connect")
    .description("add Loopwatch's hooks to an agent CLI's settings")
    .addArgument(harness())
    .option("--here", "for this repository only; with --token, it reports to a project of its own")
    .option("--url <url>", "the server, when it is on another machine")
    .option("--token <token>", "one of that server's agent tokens")
    .option("--gate", GATED.map(({ name, gateHelp }) => `${name}: ${gateHelp}`).join("; "))
    .option("--no-gate", `${GATED.map(({ name }) => name).join(", ")}: take the gate out again`)
    .action(connect);
  program
    .command("disconnect")
    .description("take Loopwatch's hooks out again")
    .addArgument(harness())
    .option("--here", "from this repository")
    .action(disconnect);
  program.command("doctor").description("check the way from each connected agent CLI to the server").action(doctor);
  program
    .command("away")
    .description("say whether someone is at this machine's terminals, or show it")
    .addArgument(new Argument("[position]", "the switch").choices(["on", "off"]))
    .option("--after <minutes>", "also go away after this long without a typed prompt (0: never)", parseMinutes)
    .action(away);
}
