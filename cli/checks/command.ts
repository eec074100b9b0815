import type { Command } from "commander";
import { DEFAULT_TIMEOUT_SECONDS, type Place, placeOf, saveChecks, savedChecks } from "@/cli/saved-checks/store";
import { addCommand, suggestedCheckFor } from "@/cli/saved-checks/suggest";
import { parseSeconds } from "@/cli/terminal/options";
import { printMessage } from "@/cli/terminal/output";
import { LoopwatchError } from "@/lib/sdk/errors";
import { realFolder } from "@/lib/sdk/repositories";
import { type Named, parseCheck } from "./options";

export function registerChecks(program: Command): void {
  const checks = program.command("checks").description("keep the checks that judge agents' work in this repository");
  checks
    .command("add")
    .description("save a check for this repository and all its worktrees, or replace the one of that name")
    .argument("<name=command>", 'such as tests="npm test"', parseCheck)
    .option("--timeout <seconds>", `fail it if it takes longer (default: ${DEFAULT_TIMEOUT_SECONDS})`, parseSeconds)
    .action(add);
  checks.command("list").description("show this repository's checks").action(list);
  checks.command("remove").description("forget a check").argument("<name>").action(remove);
}

function here(): Place {
  const place = placeOf(".");
  if (place) return place;
  throw new LoopwatchError("usage", "Checks belong to a git repository, and this folder is not in one.");
}

function add({ name, value: command }: Named, { timeout }: { timeout?: number }): void {
  const place = here();
  const checks = savedChecks(place.root);
  const at = checks.findIndex((check) => check.name === name);
  const check = { name, command, timeoutSeconds: timeout };
  saveChecks(place, at < 0 ? [...checks, check] : checks.with(at, check));
  console.log(`${at < 0 ? "Added" : "Replaced"} ${name} for ${place.repository} and its worktrees.`);
  if (place.root !== realFolder(".")) console.log("It runs at the top of the worktree, not in this folder.");
  console.log("It runs when an agent's turn ends with changes. Try it now with `loopwatch verify`.");
}

function list(): void {
  const { root } = here();
  const checks = savedChecks(root);
  for (const { name, command, timeoutSeconds } of checks)
    console.log(`${name}=${command}${timeoutSeconds ? `  # at most ${timeoutSeconds} s` : ""}`);
  if (checks.length > 0) return;
  const suggested = suggestedCheckFor(root) ?? { name: "tests", command: "COMMAND" };
  printMessage(`This repository has no checks. Add one: ${addCommand(suggested)}`);
}

function remove(name: string): void {
  const place = here();
  const checks = savedChecks(place.root);
  const others = checks.filter((check) => check.name !== name);
  if (others.length === checks.length)
    throw new LoopwatchError("usage", `This repository has no check named "${name}". See \`loopwatch checks list\`.`);
  saveChecks(place, others);
  console.log(`Removed ${name}.`);
}
