import type { Command } from "commander";

/** Adds the commands that need the database. */
export function registerServerCommands(_program: Command): void {}
