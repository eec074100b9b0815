import { type ChildProcess, spawn } from "node:child_process";
import { asObject, type JsonObject, parseObject } from "@/lib/values/json";

export type HookOutput = { kind?: string; text?: string; answers?: unknown };

/** One of OpenCode's sessions, and the calls of the hook on its behalf. */
export class Conversation {
  parent: { id: string; title: unknown } | undefined;
  /** The agent and model of its latest prompt. */
  as: JsonObject = {};
  busy = false;
  /** Kept until the turn ends, since OpenCode recovers from some. */
  error: unknown;
  /** Usage and messages, sent with the next call of the hook. */
  readonly records: unknown[] = [];
  readonly calls = new Map<string, { tool: string; input: unknown; approved?: boolean }>();
  #queue: Promise<unknown> = Promise.resolve();
  #waiting: ChildProcess | undefined;
  #retry: JsonObject | undefined;

  constructor(
    readonly id: string,
    private readonly hook: { command: string[]; cwd: string },
  ) {}

  /** Calls the hook after the calls before it, since OpenCode does not wait for a plugin to handle its events. */
  inOrder(event: string, more: JsonObject = {}): Promise<HookOutput> {
    const reaction = this.#queue.then(() => this.#call(event, more).reaction);
    this.#queue = reaction;
    return reaction;
  }

  /** For a call that may wait for a person, and so must not hold up later ones. */
  async outOfOrder(event: string, more: JsonObject = {}): Promise<HookOutput> {
    await this.#queue;
    return this.#call(event, more).reaction;
  }

  /** For a call that only matters until the next turn begins. */
  async whileIdle(event: string, flags: string[] = []): Promise<HookOutput> {
    await this.#queue;
    if (this.busy) return {};
    const { child, reaction } = this.#call(event, {}, flags);
    this.#waiting = child;
    return reaction;
  }

  /** For a call that only matters until OpenCode retries, which `endRetryWait` marks. */
  async whileRetrying(status: JsonObject): Promise<HookOutput> {
    this.#retry = status;
    await this.inOrder("session.retry", status);
    if (this.#retry !== status) return {};
    const { child, reaction } = this.#call("retry.wait", status);
    this.#waiting = child;
    return reaction;
  }

  endRetryWait(): void {
    if (this.#retry) this.#waiting?.kill("SIGKILL");
    this.#retry = undefined;
  }

  beginTurn(as: JsonObject): void {
    Object.assign(this, { as, busy: true, error: undefined });
    this.#waiting?.kill("SIGKILL");
  }

  #call(event: string, more: JsonObject, flags: string[] = []) {
    const [program = "", ...args] = this.hook.command;
    const where = this.parent
      ? { session: this.parent.id, agent: { id: this.id, title: this.parent.title } }
      : { session: this.id };
    const child = spawn(program, [...args, ...flags], { cwd: this.hook.cwd, stdio: ["pipe", "pipe", "ignore"] });
    const reaction = new Promise<HookOutput>((resolve) => {
      const chunks: Buffer[] = [];
      child.stdout.on("data", (chunk: Buffer) => chunks.push(chunk));
      // A hook that fails has decided nothing, and OpenCode's own prompt stands.
      child.on("error", () => resolve({}));
      child.on("close", () => resolve(asObject(parseObject(Buffer.concat(chunks).toString("utf8")))));
    });
    child.stdin.on("error", () => {});
    child.stdin.end(JSON.stringify({ ...more, ...where, event, cwd: this.hook.cwd, records: this.records.splice(0) }));
    return { child, reaction };
  }
}
