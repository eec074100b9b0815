import { tail } from "@/lib/text/format";
import { asObject } from "@/lib/values/json";
import { type DescribeCall, describerFor } from "../shared/call-facts";
import type { EventBuilder, Result } from "../shared/transcripts/event-builder";

const byName = describerFor({
  read: ["read"],
  search: ["grep", "glob"],
  edit: ["str_replace_editor", "file_editor", "edit_file", "edit", "write", "apply_patch"],
  run: ["execute_bash", "terminal", "run"],
  other: ["think", "finish", "task_tracker", "delegate"],
});

/** Its editor also shows files. */
const describeCall: DescribeCall = (tool, input) => {
  const facts = byName(tool, input);
  return facts.kind === "edit" && asObject(input).command === "view" ? { ...facts, kind: "read" } : facts;
};

/** Ties a command that outlasts its call to the later call, with no command or with keys, that sees it end. */
export class Terminal {
  private readonly continuing = new Set<string>();
  private interrupting: string | undefined;
  private running: { call: string; output: string } | undefined;

  constructor(private readonly builder: EventBuilder) {}

  start(call: string, tool: string | undefined, input: unknown, batch: string | undefined): void {
    const facts = describeCall(tool ?? "", input);
    const { command, is_input } = asObject(input);
    if (facts.kind === "run" && this.running && (command === "" || is_input === true || is_input === "true"))
      this.continuing.add(call);
    if (this.continuing.has(call) && command === "C-c") this.interrupting = call;
    this.builder.startTool(call, tool, input, { ...facts, batch });
  }

  /** `isRunning`: the terminal gave an exit code of -1. */
  finish(call: string, result: Result & { output: string }, isRunning: boolean, tool?: string): void {
    const running = this.continuing.delete(call) && this.running;
    const goesOn = { output: result.output, status: "running" } as const;
    if (running) running.output = tail(`${running.output}\n${result.output}`, 200_000);
    else if (isRunning) this.running ??= { call, output: result.output };
    else if (result.exitCode !== undefined) this.running = undefined;
    if (!running || result.exitCode === undefined) {
      this.builder.finishTool(call, isRunning ? goesOn : result, tool);
      return;
    }
    this.running = undefined;
    this.builder.finishTool(call, { ok: true }, tool);
    const status = this.interrupting === call ? "cancelled" : undefined;
    this.builder.finishLater(running.call, { ...result, output: running.output, status });
  }
}
