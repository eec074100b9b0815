import { type ChildProcess, spawn } from "node:child_process";
import { type Fields, fields } from "@/lib/harnesses/hooks/fields";
import { parseObject } from "@/lib/sdk/transport";

export type Told = { kind?: string; text?: string; answers?: unknown };

/** One of OpenCode's sessions, and the calls of the hook on its behalf. */
export class Conversation {
  parent: { id: string; title: unknown } | undefined;
  /** The agent and model of its latest prompt. */
  as: Fields = {};
  busy = false;
  /** Kept until the turn ends, since OpenCode recovers from some. */
  error: unknown;
  /** Usage and words, which ride along with the next call. */
  readonly records: unknown[] = [];
  readonly calls = new Map<string, { tool: string; input: unknown; approved?: boolean }>();
  #queue: Promise<unknown> = Promise.resolve();
  #waiting: ChildProcess | undefined;

  constructor(
    readonly id: string,
    private readonly hook: { command: string[]; cwd: string },
  ) {}

  /** Calls the hook after the calls before it, since OpenCode does not wait for a plugin to handle its events. */
  inOrder(event: string, more: Fields = {}): Promise<Told> {
    const told = this.#queue.then(() => this.#call(event, more).told);
    this.#queue = told;
    return told;
  }

  /** For a call that may wait for a person, and so must not hold up later ones. */
  async aside(event: string, more: Fields = {}): Promise<Told> {
    await this.#queue;
    return this.#call(event, more).told;
  }

  /** For a call that only matters until the next turn begins. */
  async whileIdle(event: string, flags: string[] = []): Promise<Told> {
    await this.#queue;
    if (this.busy) return {};
    const { child, told } = this.#call(event, {}, flags);
    this.#waiting = child;
    return told;
  }

  beginTurn(as: Fields): void {
    Object.assign(this, { as, busy: true, error: undefined });
    this.#waiting?.kill("SIGKILL");
  }

  #call(event: string, more: Fields, flags: string[] = []) {
    const [program = "", ...args] = this.hook.command;
    const where = this.parent
      ? { session: this.parent.id, agent: { id: this.id, title: this.parent.title } }
      : { session: this.id };
    const child = spawn(program, [...args, ...flags], { cwd: this.hook.cwd, stdio: ["pipe", "pipe", "ignore"] });
    const told = new Promise<Told>((resolve) => {
      const chunks: Buffer[] = [];
      child.stdout.on("data", (chunk: Buffer) => chunks.push(chunk));
      // A hook that fails has decided nothing, and OpenCode's own prompt stands.
      child.on("error", () => resolve({}));
      child.on("close", () => resolve(fields(parseObject(Buffer.concat(chunks).toString("utf8")))));
    });
    child.stdin.on("error", () => {});
    child.stdin.end(JSON.stringify({ ...more, ...where, event, cwd: this.hook.cwd, records: this.records.splice(0) }));
    return { child, told };
  }
}
