import type { Command } from "commander";
import { DEMO_MINUTES, playDemo } from "@/lib/demo/play";
import { type Connection, findConnection, LoopwatchError } from "@/lib/sdk";
import { type Call, refusalError, send } from "@/lib/sdk/transport";
import { interruption } from "./terminal/interrupt";
import { printMessage } from "./terminal/output";

export function registerDemo(program: Command): void {
  program
    .command("demo")
    .description("fill the project `demo` with scripted agents that really wait for you")
    .option("--remove", "remove the demo project")
    .action(demo);
}

async function demo({ remove }: { remove?: boolean }): Promise<void> {
  const connection = findConnection();
  if (remove) {
    await callDemo(connection, { method: "DELETE" });
    return printMessage("The demo project is removed.");
  }
  const { token } = await callDemo<{ token: string }>(connection, { method: "POST", expect: "token" });
  printMessage(
    `Open ${connection.url} and answer an agent. They wait for up to ${DEMO_MINUTES} minutes; Ctrl-C ends them.`,
  );
  await playDemo({ url: connection.url, token, signal: interruption(), log: printMessage });
  printMessage("The demo has ended. `loopwatch demo --remove` removes what is left of it.");
}

async function callDemo<T>(connection: Connection, call: Omit<Call, "path">): Promise<T> {
  const reply = await send<T>(connection, { ...call, path: "/api/v1/demo" });
  if (reply.kind === "ok") return reply.body;
  if (reply.kind === "refused") throw refusalError(connection, reply);
  throw new LoopwatchError("away", `Cannot reach ${connection.url} (${reply.reason}). Is \`loopwatch serve\` running?`);
}
