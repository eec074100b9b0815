import { approval } from "@/lib/harnesses/shared/hooks/prompts";
import type { ItemState } from "@/lib/protocol/events";
import type { Answer, Ask, CheckResult, Loopwatch, Outcome, Run, RunDetails, RunEvent } from "@/lib/sdk";
import { Controls } from "@/lib/sdk/controls";
import { sleep } from "@/lib/sdk/retry";
import { DemoFiles } from "./demo-files";

export interface Stage {
  client: Loopwatch;
  /** Aborts when the demo is over. */
  signal: AbortSignal;
  /** How many times faster than life the agents work. */
  speed: number;
  log: (line: string) => void;
}

export interface Scene {
  key: string;
  details: RunDetails;
  /** Reports the run's history, which is backdated to before the demo began. */
  past: (agent: DemoAgent) => void;
  /** How long ago `past` ended. */
  minutesAgo?: number;
  /** What the agent does while the demo plays. Without it, `past` must finish the run. */
  live?: (agent: DemoAgent) => Promise<void>;
}

const STEP_MS = 50_000;

/**
 * A scripted agent. Its messages and tool calls are made up, but it reports, asks and obeys through the real SDK. It sends
 * only the kinds of event that a connected CLI does.
 */
export class DemoAgent {
  readonly #run: Run;
  readonly #controls = new Controls((id, outcome) => this.#run.receipt(id, outcome));
  #hasDirective = false;
  #signal: AbortSignal;
  /** The events that `scene.past` reports, each with its offset from the run's start. Null once the agent is live. */
  #past: { event: RunEvent; ms: number }[] | null = [];
  #commit: string | undefined;
  #ms = 0;
  #steps = 0;
  readonly #files = new DemoFiles();
  #tree: string | undefined;

  constructor(
    private readonly stage: Stage,
    private readonly scene: Scene,
  ) {
    this.#run = stage.client.run(scene.key);
    this.#signal = stage.signal;
  }

  async play(): Promise<void> {
    const { details, past, minutesAgo = 0, live } = this.scene;
    this.report({ type: "run.started", host: "demo", unattended: true, ...details });
    past(this);
    const began = Date.now() - minutesAgo * 60_000 - this.#ms - 1000;
    this.stage.client.report(
      (this.#past ?? []).map(({ event, ms }) => ({ ...event, run: this.#run.key, at: began + ms })),
    );
    this.#past = null;
    if (!live) return;

    this.#run.keepAlive();
    this.#run.onDirective((directive) => {
      this.#controls.accept(directive);
      this.#hasDirective = true;
    });
    this.#signal = AbortSignal.any([this.stage.signal, this.#controls.stopped]);
    try {
      await live(this);
    } catch (error) {
      if (this.#controls.stopped.aborted) this.finish("cancelled", "Stopped by a person.");
      else this.#finishLive("cancelled", "The demo ended.");
      if (!this.#signal.aborted) throw error;
    }
  }

  report(event: RunEvent): void {
    this.#ms += 100;
    if (this.#past) this.#past.push({ event, ms: this.#ms });
    else this.#run.report(event);
  }

  say(text: string): void {
    this.report({ type: "message", text });
  }

  read(path: string): void {
    this.#tool("Read", { file_path: path }, `// ${path}`);
  }

  edit(path: string, before: string, after: string): void {
    this.#files.edit(path, before, after);
    this.#tool("Edit", { file_path: path, old_string: before, new_string: after }, `Updated ${path}`);
  }

  shell(command: string, output: string): void {
    this.#tool("Bash", { command }, output);
  }

  plan(steps: Record<string, ItemState>): void {
    for (const [title, state] of Object.entries(steps)) this.report({ type: "item", item: title, title, state });
  }

  /** Takes a snapshot, unless nothing has changed. */
  snapshot(): void {
    const { patch, ...snapshot } = this.#files.snapshot();
    if (snapshot.tree === this.#tree) return;
    this.#tree = snapshot.tree;
    const attachment = patch ? this.#run.attach(patch, "changes.diff") : undefined;
    this.report({ type: "snapshot", ...snapshot, patch: attachment, commit: this.#commit });
  }

  /** Reports the results of the repository's checks, on the files as they are. */
  check(...checks: CheckResult[]): void {
    this.snapshot();
    this.#ms += STEP_MS;
    const ok = checks.every((check) => check.ok);
    this.report({ type: "verdict", ok, checks, judge: "loopwatch", commit: this.#commit, tree: this.#tree });
  }

  /** Ends its turn with these words, which makes its changes ready for review. */
  handIn(words: string): void {
    this.say(words);
    this.snapshot();
    this.report({ type: "run.idle", reason: "no_work" });
  }

  /** Waits after `handIn`, calls `revise` whenever the work is sent back, and finishes once it is accepted. */
  async finishWhenAccepted(summary: string, revise?: () => string): Promise<void> {
    for (let words = summary; ; ) {
      const review = await this.#controls.resting(() => this.#run.review({ signal: this.#signal }));
      this.#signal.throwIfAborted();
      if (review?.status !== "sent_back") return this.finish("succeeded", words);
      await this.work(Number.POSITIVE_INFINITY);
      await this.work(2);
      words = revise?.() ?? "I have read your review. A real agent would now act on it.";
      this.handIn(words);
    }
  }

  /** Hands in its work, and finishes once that is accepted. */
  async finishAfterReview(summary: string): Promise<void> {
    this.handIn(summary);
    await this.finishWhenAccepted(summary);
  }

  /** Later checks are of this commit. */
  commit(id: string): void {
    this.#commit = id;
  }

  finish(outcome: Outcome, summary: string): void {
    if (this.#past) {
      this.report({ type: "run.finished", outcome, summary });
      return;
    }
    this.#finishLive(outcome, summary);
    this.stage.log(`${this.scene.details.title}: ${summary}`);
  }

  /** Lets time pass, holds while paused, and gives what people said meanwhile. Throws once the agent must stop. */
  async work(seconds: number): Promise<string[]> {
    const steers: string[] = [];
    for (let left = seconds; left > 0 && steers.length === 0; left--) {
      await sleep(1000 / this.stage.speed, this.#signal);
      await this.#controls.checkpoint(this.#signal);
      this.#signal.throwIfAborted();
      steers.push(...this.#controls.takeSteers());
    }
    for (const text of steers) this.report({ type: "message", role: "user", text });
    return steers;
  }

  /** Works until the server has delivered a directive, however long that takes. */
  async workUntilDirected(): Promise<void> {
    while (!this.#hasDirective) await this.work(1);
  }

  /** Asks in the words that a hook would use for this call. */
  askToUse(tool: string, input: object, more: Partial<Ask> = {}) {
    return this.ask({ ...approval(tool, input, { editable: true }), ...more });
  }

  /** What pushing its changes as one commit would send. */
  pushPreview(branch: string, subject: string): Ask["push"] {
    const { files, patch } = this.#files.snapshot();
    const commits = [{ id: this.#commit ?? "", subject }];
    return { remote: "origin", branch, commits, files, patch: this.#run.attach(patch, "push.diff") };
  }

  async ask(request: Ask): Promise<Extract<Answer, { by: unknown }>> {
    const onPending = ({ url }: { url: string }) => this.stage.log(`Waiting for you: ${request.title} ${url}`);
    const asking = () => this.#run.ask(request, { signal: this.#signal, onPending });
    const answer = await this.#controls.resting(asking);
    if ("by" in answer) return answer;
    // A request ends undecided when a person closes its run. Aborting keeps `play` from rethrowing that as a failure.
    this.#signal = AbortSignal.abort();
    throw this.#signal.reason;
  }

  #finishLive(outcome: Outcome, summary: string): void {
    this.#controls.close();
    this.#run.finish(outcome, summary);
  }

  #tool(tool: string, input: unknown, output: string): void {
    const step = ++this.#steps;
    this.#ms += STEP_MS + ((step * 7919) % 40_000);
    const cacheReadTokens = 40_000 + Math.min(step, 40) * 2500;
    const [fresh, outputTokens] = [9000 + ((step * 613) % 8000), 2500 + ((step * 389) % 3000)];
    const { model } = this.scene.details;
    this.report({ type: "usage", model, inputTokens: fresh + cacheReadTokens, cacheReadTokens, outputTokens });
    this.report({ type: "tool.finished", tool, input, output, ok: true, durationMs: 300 + ((step * 271) % 2000) });
  }
}
