import type { Command } from "commander";
import type { Directive, Run } from "@/lib/sdk";
import { clip } from "@/lib/text/format";
import { maskSecrets } from "@/lib/text/secrets";
import { runChild, showCommand } from "./child/start";
import type { ProcessTree } from "./child/tree";
import { childEnvironment, runToOwn } from "./client/choose-run";
import { withClient } from "./client/connect";
import { workplace } from "./machine/workplace";
import { interruption, whyEnded } from "./terminal/interrupt";
import { parseText, runOption } from "./terminal/options";
import { printMessage } from "./terminal/output";

export function registerRun(program: Command): void {
  program
    .command("run")
    .description("watch any process")
    .usage("[options] -- <command...>")
    .argument("<command...>", "the program and its arguments")
    .addOption(runOption())
    .option("--title <text>", "the run's title (default: the command)", parseText)
    .option("--goal <text>", "what the run is for")
    .passThroughOptions()
    .action(watch);
}

async function watch(command: string[], flags: { run?: string; title?: string; goal?: string }): Promise<void> {
  const { key, parent } = runToOwn("run", flags.run);
  const shown = showCommand(command);
  const stop = new AbortController();
  const signal = AbortSignal.any([interruption(), stop.signal]);
  await withClient(async (client) => {
    const title = flags.title ?? clip(maskSecrets(shown), 120);
    const run = client.run(key).start({ title, goal: flags.goal, harness: "loopwatch run", parent, ...workplace() });
    run.keepAlive();
    const ended = await runChild(command, {
      env: childEnvironment(key),
      stdin: "inherit",
      output: "inherit",
      signal,
      onStart: (tree) => run.onDirective((directive) => applyDirective(directive, run, tree, stop)),
    });
    const { exitCode, durationMs } = ended;
    if (ended.kind === "not_started") printMessage(ended.reason);
    // Reported only now: an open call that lasts for hours would be taken for a tool that hangs.
    run.report({ type: "tool.finished", tool: "shell", input: { command: shown }, exitCode, durationMs });
    if (signal.aborted) run.finish("cancelled", whyEnded(signal));
    else if (ended.kind === "not_started") run.finish("failed", ended.reason);
    else run.finish(exitCode === 0 ? "succeeded" : "failed", `The command exited with code ${exitCode}.`);
    return exitCode;
  });
}

function applyDirective({ id, kind, by }: Directive, run: Run, tree: ProcessTree, stop: AbortController): void {
  if (kind === "stop") {
    printMessage(`Stopped by ${by}.`);
    run.receipt(id);
    stop.abort();
  } else if ((kind === "pause" || kind === "resume") && process.platform !== "win32") {
    // A plain process has no steps to be held between, so it is frozen where it is.
    tree.signal(kind === "pause" ? "SIGSTOP" : "SIGCONT");
    printMessage(`${kind === "pause" ? "Paused" : "Resumed"} by ${by}.`);
    run.receipt(id);
  } else {
    const note = kind === "steer" ? "A watched process has no way to read a message." : `It cannot ${kind} here.`;
    run.receipt(id, { applied: false, unsupported: true, note });
  }
}
