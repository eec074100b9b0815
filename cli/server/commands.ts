import type { Command } from "commander";
import { registerBackup } from "./backup";
import { registerRecover } from "./recover";
import { registerServe } from "./serve";

/** Adds the commands that run on the server's own machine. */
export function registerServerCommands(program: Command): void {
  registerServe(program);
  registerRecover(program);
  registerBackup(program);
}
