// A command may outlast its call, and `write_stdin` then brings its result. A script may too, and `wait` brings its.
import { tail } from "@/lib/text/format";
import { asObject } from "@/lib/values/json";
import { BoundedMap } from "../shared/transcripts/bounded-map";
import type { EventBuilder, Result } from "../shared/transcripts/event-builder";
import { contentText, integer, parseIfJson, text } from "../shared/values";
import { type EndedCommand, type Output, parseOutput, type Row } from "./parser";
import { callsInScript, type ScriptCall } from "./script";
import { describeCall } from "./tools";

type Ended = EndedCommand & { exitCode?: number };

interface Call {
  call: string;
  tool: string;
  input: unknown;
  batch: string;
  exitCode?: number;
  declined?: boolean;
  /** For a script: the commands that ended while it ran, and what it has printed. */
  script?: { source: string; ended: Ended[]; printed: string[] };
}

const MAX_OUTPUT = 200_000;
const INTERRUPT = "\u0003";

const commandOf = ({ input }: ScriptCall) => text(asObject(input).cmd);
const resultOf = ({ output, exitCode, declined }: Ended): Result =>
  declined ? { output, ok: false, status: "declined" } : { output, exitCode };

/** A script's calls with their results: from the rollout's record of each command, or else from what it printed. */
function stepsOf(written: ScriptCall[], ended: Ended[], printed: string[], whole: Result): [ScriptCall, Output][] {
  const unclaimed = [...ended];
  const recorded = (one: Ended): [ScriptCall, Output] => [
    { tool: "exec_command", input: { cmd: one.command } },
    { result: resultOf(one) },
  ];
  const known = written.filter(({ tool, input }) => input !== undefined || tool === "apply_patch");
  const isOneEach = printed.length === written.length && whole.ok !== false;
  const commands = known.flatMap((one) => commandOf(one) ?? []);
  const steps = known.flatMap((one): [ScriptCall, Output][] => {
    const command = commandOf(one);
    const at = unclaimed.findIndex((other) => other.command === command);
    if (at >= 0) return unclaimed.splice(at, 1).map(recorded);
    if (isOneEach) return [[one, parseOutput(printed[written.indexOf(one)])]];
    // It has no record beside others that have, so the script did not reach it.
    if (command && ended.length > 0) return [];
    if (!command) return [[one, { result: written.length === 1 ? whole : {} }]];
    // Nothing tells which command printed what, so they count as one.
    const isLast = known.findLast(commandOf) === one;
    return isLast ? [[{ ...one, input: { cmd: commands.join("\n") } }, { result: whole }]] : [];
  });
  return [...steps, ...unclaimed.map(recorded)];
}

/** Turns a rollout's calls and outputs into events. */
export class CallReader {
  /** Codex writes a reply's calls in a row, and their outputs after them. */
  private batch: string | undefined;
  private readonly open = new BoundedMap<Call>();
  private readonly processes = new BoundedMap<{ call: string; output: string; ended?: true }>();
  private readonly cells = new BoundedMap<Call>();
  private script: Call | undefined;

  constructor(private readonly builder: EventBuilder) {}

  endBatch(): void {
    this.batch = undefined;
  }

  start(row: Extract<Row, { kind: "call" }>, id: string): void {
    // Some providers use the same id for every call.
    const call = `${row.call}:${id}`;
    this.batch ??= call;
    const started: Call = { call, tool: row.tool ?? "tool", input: parseIfJson(row.input), batch: this.batch };
    if (row.tool === "exec" && typeof row.input === "string" && row.input.includes("tools.")) {
      started.script = { source: row.input, ended: [], printed: [] };
      this.script = started;
    } else this.begin(started, row.ofMcp);
    if (row.hosted) this.builder.finishTool(call, row.hosted);
    else this.open.set(row.call, started);
  }

  finish(row: Extract<Row, { kind: "output" }>): void {
    this.endBatch();
    const open = this.open.get(row.call);
    this.open.delete(row.call);
    if (!open) return;
    const cell = open.tool === "wait" ? this.cells.get(`${text(asObject(open.input).cell_id)}`) : undefined;
    if (cell) this.builder.finishTool(open.call, row.handle ? { status: "running" } : { ok: true });
    const scripted = cell ?? (open.script && open);
    if (scripted) this.readScript(scripted, row);
    else this.settle(open, row);
  }

  /** Codex's own record of a command, which repeats what a call's output says, or says it first. */
  commandEnded(call: string, exitCode: number | undefined, ended: EndedCommand | undefined): void {
    const open = this.open.get(call);
    const running = this.processes.get(ended?.process ?? "");
    if (open) Object.assign(open, { exitCode: open.exitCode ?? exitCode, declined: ended?.declined });
    else if (ended && running && !running.ended) {
      running.ended = true;
      this.builder.finishLater(running.call, resultOf({ ...ended, exitCode, output: ended.output ?? running.output }));
    } else if (ended && !running) this.script?.script?.ended.push({ ...ended, exitCode });
  }

  private begin({ call, tool, input, batch }: Call, ofMcp = false): void {
    // What is typed into a process may be anything. With nothing typed, the call only waits.
    const waits = tool === "write_stdin" && !text(asObject(input).chars)?.replace(INTERRUPT, "");
    this.builder.startTool(call, tool, input, {
      ...(ofMcp || waits ? { kind: "other" } : describeCall(tool, input)),
      batch,
    });
  }

  private settle(open: Call, { result, handle }: Output): void {
    const { session_id, chars } = asObject(open.input);
    const running = open.tool === "write_stdin" && this.processes.get(`${integer(session_id) ?? text(session_id)}`);
    if (!running) {
      if (handle) this.processes.set(handle, { call: open.call, output: contentText(result.output) });
      const exitCode = handle ? undefined : (result.exitCode ?? open.exitCode);
      const refusal = open.declined ? ({ ok: false, status: "declined" } as const) : {};
      this.builder.finishTool(open.call, { ...result, exitCode, ...refusal });
      return;
    }
    const { exitCode } = result;
    if (handle || exitCode !== undefined) {
      // Runners print whole lines, and two that are run together read as neither.
      const before = running.output && !running.output.endsWith("\n") ? `${running.output}\n` : running.output;
      running.output = tail(before + contentText(result.output), MAX_OUTPUT);
    }
    // The result is the command's, and would count twice if this call had it too.
    this.builder.finishTool(open.call, exitCode === undefined ? result : { ok: true });
    const interrupted = exitCode !== 0 && text(chars)?.includes(INTERRUPT);
    if (exitCode === undefined || (running.ended && !interrupted)) return;
    running.ended = true;
    this.builder.finishLater(running.call, {
      output: running.output,
      exitCode,
      status: interrupted ? "cancelled" : undefined,
    });
  }

  /** A script is reported once it has ended, as the commands and patches that it ran, or else as itself. */
  private readScript(open: Call, { result, handle, printed = [] }: Output): void {
    const { script } = open;
    if (!script) return;
    script.printed.push(...printed.filter(Boolean));
    if (handle) {
      this.cells.set(handle, open);
      return;
    }
    if (this.script === open) this.script = undefined;
    open.script = undefined;
    const whole = script.printed.length > 0 ? { ...result, output: script.printed.join("\n") } : result;
    const steps = stepsOf(callsInScript(script.source), script.ended, result.status ? [] : script.printed, whole);
    if (steps.length === 0) steps.push([open, { result: whole }]);
    for (const [index, [{ tool, input }, output]] of steps.entries()) {
      const step = { call: index === 0 ? open.call : `${open.call}.${index}`, tool, input, batch: open.batch };
      this.begin(step);
      this.settle(step, output);
    }
  }
}
