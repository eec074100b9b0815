import type { Answer, Ask, CheckResult, Controls, Loopwatch, Outcome, Run, RunDetails, RunEvent } from "@/lib/sdk";
import { sleep } from "@/lib/sdk/retry";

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
  /** What the agent did before the demo began. */
  past: (agent: DemoAgent) => void;
  /** How long ago that ended. */
  minutesAgo?: number;
  /** What it does now. A scene without it finishes in its past. */
  live?: (agent: DemoAgent) => Promise<void>;
}

const STEP_MS = 50_000;
const USD_PER_TOKEN = { input: 3e-6, cached: 3e-7, output: 15e-6 };

/** A scripted agent. Its words and tools are made up, but it reports, waits and obeys like any other. */
export class DemoAgent {
  readonly #run: Run;
  #controls: Controls | undefined;
  #signal: AbortSignal;
  /** Events of the past, with their time since its start. Null once the agent is live. */
  #past: { event: RunEvent; ms: number }[] | null = [];
  #commit: string | undefined;
  #ms = 0;
  #steps = 0;
  #round = 0;
  #inRound = false;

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
    this.#controls = this.#run.controls();
    this.#signal = AbortSignal.any([this.stage.signal, this.#controls.stopped]);
    try {
      await live(this);
    } catch (error) {
      if (this.#controls.stopped.aborted) this.finish("cancelled", "Stopped by a person.");
      else this.#run.finish("cancelled", "The demo ended.");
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
    this.#tool("Edit", { file_path: path, old_string: before, new_string: after }, `Updated ${path}`);
  }

  shell(command: string, output: string): void {
    this.#tool("Bash", { command }, output);
  }

  /** Ends a round with the results of its checks. */
  check(...checks: CheckResult[]): void {
    this.#beginRound();
    this.#inRound = false;
    this.#ms += STEP_MS;
    this.report({ type: "verdict", ok: checks.every((check) => check.ok), checks, judge: "CI", commit: this.#commit });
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
    this.#run.finish(outcome, summary);
    this.stage.log(`${this.scene.details.title}: ${summary}`);
  }

  /** Lets time pass, holds while paused, and gives what people said meanwhile. Throws once the agent must stop. */
  async work(seconds: number): Promise<string[]> {
    const heard: string[] = [];
    for (let left = seconds; left > 0 && heard.length === 0; left--) {
      await sleep(1000 / this.stage.speed, this.#signal);
      await this.#controls?.checkpoint(this.#signal);
      this.#signal.throwIfAborted();
      heard.push(...(this.#controls?.takeSteers() ?? []));
    }
    for (const text of heard) this.say(`Noted: “${text}”`);
    return heard;
  }

  async ask(request: Ask): Promise<Extract<Answer, { by: unknown }>> {
    const onPending = ({ url }: { url: string }) => this.stage.log(`Waiting for you: ${request.title} ${url}`);
    const asking = () => this.#run.ask(request, { signal: this.#signal, onPending });
    const answer = await (this.#controls?.resting(asking) ?? asking());
    if ("by" in answer) return answer;
    // Someone closed the run. That ends this agent, and is no fault of the demo's.
    this.#signal = AbortSignal.abort();
    throw this.#signal.reason;
  }

  #beginRound(): void {
    if (!this.#inRound) this.report({ type: "iteration.started", n: ++this.#round });
    this.#inRound = true;
  }

  #tool(tool: string, input: unknown, output: string): void {
    this.#beginRound();
    const step = ++this.#steps;
    this.#ms += STEP_MS + ((step * 7919) % 40_000);
    const cacheReadTokens = 40_000 + Math.min(step, 40) * 2500;
    const [fresh, outputTokens] = [9000 + ((step * 613) % 8000), 2500 + ((step * 389) % 3000)];
    const { input: perInput, cached, output: perOutput } = USD_PER_TOKEN;
    const costUsd = fresh * perInput + cacheReadTokens * cached + outputTokens * perOutput;
    this.report({ type: "usage", inputTokens: fresh + cacheReadTokens, cacheReadTokens, outputTokens, costUsd });
    this.report({ type: "tool.finished", tool, input, output, ok: true, durationMs: 300 + ((step * 271) % 2000) });
  }
}
