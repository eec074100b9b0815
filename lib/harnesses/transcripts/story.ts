import type { EventOf, IdleReason, Outcome } from "@/lib/protocol/events";
import { isDeeperThan, type JsonObject } from "@/lib/protocol/json";
import { LIMITS } from "@/lib/protocol/limits";
import { readMoment } from "@/lib/protocol/moment";
import { Recent } from "./recent";
import { taskIn, titleOf } from "./task";
import { anyUsed, signature, type Tokens } from "./tokens";
import { digest, fit } from "./values";

/** `at` is absent when the file gives no times. */
export type ImportedEvent = JsonObject & { run: string; type: string; id: string; at?: string; seq: number };
export type Result = Pick<EventOf<"tool.finished">, "output" | "ok" | "exitCode" | "durationMs">;
type Fact = "harness" | "title" | "goal" | "task" | "model" | "parent" | "repo" | "branch" | "commit";
type Facts = { [fact in Fact]?: string };

/** So many events may wait for the file's first time. After that it is taken to have none. */
const MOST_UNDATED = 1000;

/** Leaves room for the event around it, which would otherwise be rejected whole. */
const shallow = (value: unknown) => (isDeeperThan(value, LIMITS.nesting - 2) ? "[nested too deeply to keep]" : value);

/**
 * What a reader tells of a file, as events. Each `id` that a reader passes must stay the same when the file is read
 * again or has grown: that is all that keeps a second import from doubling a run.
 */
export class Story {
  /** What the person who imports should know about this file. */
  readonly notes = new Set<string>();
  /** Orders events of the same moment. */
  seq = 0;
  private events: ImportedEvent[] = [];
  private run = "";
  private now: string | undefined;
  private answered: { run: string; at: string | undefined } | undefined;
  private readonly facts = new Recent<Facts>();
  private readonly calls = new Recent<{ tool: string; input: unknown }>();
  private readonly told = new Recent<true>();

  /** What follows happened at this time. One that cannot be read leaves the clock where it was. */
  at(time: unknown): void {
    const moment = typeof time === "string" || typeof time === "number" ? readMoment(time) : null;
    if (!moment) return;
    if (!moment.zoned) this.notes.add("times name no time zone, and were read as UTC");
    const first = this.now === undefined;
    this.now = new Date(moment.at).toISOString();
    if (first) for (const event of this.events) event.at ??= this.now;
  }

  /** What follows belongs to this run. Of each fact, the first value given stands. */
  begin(run: string, facts: Facts): void {
    this.run = fit(run);
    this.learn(facts);
  }

  learn(facts: Facts): void {
    const known = this.facts.get(this.run) ?? {};
    const fresh = Object.entries(facts).filter(([name, value]) => value && !(name in known));
    if (fresh.length === 0) return;
    const added = Object.fromEntries(fresh.map(([name, value = ""]) => [name, name === "goal" ? value : fit(value)]));
    this.facts.set(this.run, { ...known, ...added });
    this.add("run.started", digest(JSON.stringify(added)), added);
  }

  /** A title that the harness or a person chose. */
  rename(title: string | undefined): void {
    if (!title || !this.run) return;
    this.facts.set(this.run, { ...this.facts.get(this.run), title });
    this.add("run.started", digest(title), { title: titleOf(title) });
  }

  /** A person's message. The first that `setsTask` gives the run its goal and title. */
  prompt(id: string, text: string, setsTask = true): void {
    if (text.trim() === "") return;
    // Without this, a night between an answer and the next prompt would count as work.
    if (this.answered?.run === this.run) this.add("run.idle", id, { reason: "no_work", at: this.answered.at });
    if (setsTask && !this.facts.get(this.run)?.goal) {
      const goal = taskIn(text);
      this.learn({ goal, title: titleOf(goal) });
    }
    this.add("message", id, { role: "user", text });
  }

  say(id: string, text: string): void {
    if (text.trim() === "") return;
    this.add("message", id, { text });
    this.answered = { run: this.run, at: this.now };
  }

  startTool(call: string, tool: string | undefined, input: unknown): void {
    const started = { tool: fit(tool ?? "tool"), input: shallow(input) };
    this.calls.set(call, started);
    this.add("tool.started", call, { call: fit(call), ...started });
  }

  /** `tool` names a call whose start is not in the file. Without it, such a result is left out. */
  finishTool(call: string, result: Result, tool?: string): void {
    const started = this.calls.get(call) ?? (tool && { tool: fit(tool) });
    this.calls.delete(call);
    const ok = result.ok ?? (result.exitCode === undefined ? undefined : result.exitCode === 0);
    if (!started) return;
    this.add("tool.finished", call, { call: fit(call), ...started, ...result, ok, output: shallow(result.output) });
  }

  /** One model call. Told again with other figures, it is a new event, and the server counts the last. */
  use(call: string, model: string | undefined, tokens: Tokens): void {
    if (!anyUsed(tokens)) return;
    this.add("usage", `${call}:${digest(signature(tokens))}`, {
      call: fit(call),
      model: model && fit(model),
      ...tokens,
    });
  }

  idle(id: string, reason: IdleReason, message: string | undefined): void {
    this.add("run.idle", id, { reason, message });
  }

  /** Only for a file that says that the run ended. One that merely stops says nothing of the kind. */
  finish(id: string, outcome: Outcome, summary: string | undefined): void {
    this.add("run.finished", id, { outcome, summary });
  }

  /** An event that already has its run and id. */
  pass(event: JsonObject & { run: string; type: string; id: string }): void {
    this.at(event.at);
    this.events.push({ ...event, at: this.now, seq: this.seq++, source: "import" });
  }

  /** The events told since the last call. Until the file has `ended`, early ones may wait for its first time. */
  take(ended = false): ImportedEvent[] {
    if (!ended && this.now === undefined && this.events.length < MOST_UNDATED) return [];
    const { events } = this;
    this.events = [];
    return events;
  }

  private add(type: string, name: string, fields: JsonObject): void {
    const { run } = this;
    const id = fit(`import:${type}:${name}`);
    if (!run || this.told.has(`${run} ${id}`)) return;
    this.told.set(`${run} ${id}`, true);
    if (type !== "usage" && type !== "run.started") this.answered = undefined;
    this.events.push({ run, type, id, at: this.now, seq: this.seq++, source: "import", ...fields });
  }
}
