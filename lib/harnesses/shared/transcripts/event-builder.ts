import type { CallFacts, EventOf, IdleReason, Outcome } from "@/lib/protocol/events";
import { LIMITS } from "@/lib/protocol/limits";
import { parseTimestamp } from "@/lib/text/timestamp";
import { titleOf } from "@/lib/text/title";
import { isDeeperThan, type JsonObject } from "@/lib/values/json";
import type { DescribeCall } from "../call-facts";
import { planChanges, type ReportedPlan } from "../plan";
import { BoundedMap } from "./bounded-map";
import { digest, fitName } from "./ids";
import { taskIn } from "./task";
import { anyUsed, signature, type Tokens } from "./tokens";

/** `at` is absent when the file gives no times. */
export type ImportedEvent = JsonObject & { run: string; type: string; id: string; at?: string; seq: number };
export type Result = Pick<
  EventOf<"tool.finished">,
  "output" | "ok" | "exitCode" | "durationMs" | "evidence" | "status"
>;
type Started = Omit<CallFacts, "status"> & { tool: string; input?: unknown };
type Fact = "harness" | "title" | "goal" | "task" | "model" | "parent" | "repo" | "branch" | "commit";
type Facts = { [fact in Fact]?: string };

/** How many events are held back until the file gives a timestamp. Beyond that, the file counts as undated. */
const MOST_UNDATED = 1000;

/** Leaves room for the event around it, which would otherwise be rejected whole. */
const shallow = (value: unknown) => (isDeeperThan(value, LIMITS.nesting - 2) ? "[nested too deeply to keep]" : value);

/**
 * Builds the events of one imported file. Each `id` that a reader passes must stay the same when the file is read
 * again or has grown: that is all that keeps a second import from doubling a run.
 */
export class EventBuilder {
  /** What the person who imports should know about this file. */
  readonly notes = new Set<string>();
  /** Files that the records themselves hold, until the importer takes them. */
  readonly attachments: { name: string; bytes: Buffer }[] = [];
  /** Orders events of the same moment. */
  seq = 0;
  private events: ImportedEvent[] = [];
  private run = "";
  private now: string | undefined;
  private answered: { run: string; at: string | undefined } | undefined;
  private readonly facts = new BoundedMap<Facts>();
  private readonly calls = new BoundedMap<Started & { asks?: true }>();
  /** Calls that went on running, and how many results each has had since. */
  private readonly background = new BoundedMap<{ started: Started; results: number }>();
  private readonly plans = new BoundedMap<ReportedPlan>();
  private readonly emitted = new BoundedMap<true>();

  /** What follows happened at this time. One that cannot be read leaves the clock where it was. */
  setTime(time: unknown): void {
    const moment = typeof time === "string" || typeof time === "number" ? parseTimestamp(time) : null;
    if (!moment) return;
    if (!moment.zoned) this.notes.add("times name no time zone, and were read as UTC");
    const first = this.now === undefined;
    this.now = new Date(moment.at).toISOString();
    if (first) for (const event of this.events) event.at ??= this.now;
  }

  /** What follows belongs to this run. Of each fact, the first value given stands. */
  beginRun(run: string, facts: Facts): void {
    this.run = fitName(run);
    this.addFacts(facts);
  }

  addFacts(facts: Facts): void {
    const known = this.facts.get(this.run) ?? {};
    const fresh = Object.entries(facts).filter(([name, value]) => value && !(name in known));
    if (fresh.length === 0) return;
    const added = Object.fromEntries(
      fresh.map(([name, value = ""]) => [name, name === "goal" ? value : fitName(value)]),
    );
    this.facts.set(this.run, { ...known, ...added });
    this.add("run.started", digest(JSON.stringify(added)), added);
  }

  /** A title that the harness or a person chose. */
  setTitle(title: string | undefined): void {
    if (!title || !this.run) return;
    this.facts.set(this.run, { ...this.facts.get(this.run), title });
    this.add("run.started", digest(title), { title: titleOf(title) });
  }

  /** A person's message. The first that `setsTask` gives the run its goal and title. */
  userMessage(id: string, text: string, setsTask = true): void {
    if (text.trim() === "") return;
    this.endPause(id);
    if (setsTask && !this.facts.get(this.run)?.goal) {
      const goal = taskIn(text);
      this.addFacts({ goal, title: titleOf(goal) });
    }
    this.add("message", id, { role: "user", text });
  }

  /** The harness began a turn itself, as when a background task ends. */
  harnessMessage(id: string): void {
    if (this.endPause(id)) this.add("run.started", id, {});
  }

  /** A person cut the turn short. */
  interrupt(id: string): void {
    this.idle(id, "no_work", "Interrupted at the terminal.");
  }

  agentMessage(id: string, text: string): void {
    if (text.trim() === "") return;
    this.add("message", id, { text });
    this.answered = { run: this.run, at: this.now };
  }

  startTool(call: string, tool: string | undefined, input: unknown, known: ReturnType<DescribeCall> = {}): void {
    const { asks, batch, ...facts } = known;
    const started = { tool: fitName(tool ?? "tool"), input: shallow(input), ...facts, batch: batch && fitName(batch) };
    this.calls.set(call, { ...started, asks });
    this.add("tool.started", call, { call: fitName(call), ...started });
    if (asks) this.idle(`asks:${call}`, "needs_person", undefined);
  }

  /** `tool` names a call whose start is not in the file. Without it, such a result is left out. */
  finishTool(call: string, result: Result, tool?: string): void {
    const open = this.calls.get(call) ?? (tool ? { tool: fitName(tool) } : undefined);
    this.calls.delete(call);
    if (!open) return;
    const { asks, ...started }: Started & { asks?: true } = open;
    const ok = this.addResult(call, call, started, result);
    if (result.status === "running") this.background.set(call, { started, results: 0 });
    // The result of a call that began before a run went idle does not wake it.
    if (asks) this.add("run.started", `answered:${call}`, {});
    const { events, plan } = planChanges({ ...started, output: result.output, ok }, this.plans.get(this.run));
    if (events.length > 0) this.plans.set(this.run, plan);
    for (const event of events) this.add("item", `${call}:${event.item}`, event);
  }

  /** What came of a call that finished as `running`. The server counts a call's last result. */
  finishLater(call: string, result: Result): void {
    const running = this.background.get(call);
    if (running) this.addResult(`${call}:later:${++running.results}`, call, running.started, result);
  }

  /** One model call. With other figures for the same call it is a new event, and the server counts the last. */
  usage(call: string, model: string | undefined, tokens: Tokens & { cacheWriteHourTokens?: number }): void {
    if (!anyUsed(tokens)) return;
    this.add("usage", `${call}:${digest(signature(tokens))}`, {
      call: fitName(call),
      model: model && fitName(model),
      ...tokens,
    });
  }

  idle(id: string, reason: IdleReason, message: string | undefined): void {
    this.add("run.idle", id, { reason, message });
  }

  /** Only for a file that says that the run ended. One that merely stops says nothing of the kind. */
  finishRun(id: string, outcome: Outcome, summary: string | undefined): void {
    this.add("run.finished", id, { outcome, summary });
  }

  /** An event that already has its run and id. */
  addEvent(event: JsonObject & { run: string; type: string; id: string }): void {
    this.setTime(event.at);
    this.events.push({ ...event, at: this.now, seq: this.seq++, source: "import" });
  }

  /** The events built since the last call. Until the file has `ended`, early ones may wait for its first timestamp. */
  take(ended = false): ImportedEvent[] {
    if (!ended && this.now === undefined && this.events.length < MOST_UNDATED) return [];
    const { events } = this;
    this.events = [];
    return events;
  }

  /** Without this, a night between an answer and the next prompt would count as work. */
  private endPause(id: string): boolean {
    if (this.answered?.run !== this.run) return false;
    this.add("run.idle", id, { reason: "no_work", at: this.answered.at });
    return true;
  }

  private addResult(id: string, call: string, started: Started, result: Result): boolean | undefined {
    const ok = result.ok ?? (result.exitCode === undefined ? undefined : result.exitCode === 0);
    this.add("tool.finished", id, { call: fitName(call), ...started, ...result, ok, output: shallow(result.output) });
    return ok;
  }

  private add(type: string, name: string, fields: JsonObject): void {
    const { run } = this;
    const id = fitName(`import:${type}:${name}`);
    if (!run || this.emitted.has(`${run} ${id}`)) return;
    this.emitted.set(`${run} ${id}`, true);
    if (type !== "usage" && type !== "run.started") this.answered = undefined;
    this.events.push({ run, type, id, at: this.now, seq: this.seq++, source: "import", ...fields });
  }
}
