import type { Directive } from "../protocol/directives";

type Receipt = (id: string, outcome?: { applied: boolean; unsupported?: boolean; note: string }) => void;

/**
 * Directives for an agent that works in steps. A receipt goes out when its directive takes effect, not when it arrives,
 * so the screen never says "paused" or "delivered" of an agent that works on unaware.
 */
export class Controls {
  readonly #stop = new AbortController();
  readonly #seen = new Set<string>();
  #steers: Directive[] = [];
  #pausesAndResumes: Directive[] = [];
  #paused = false;
  #resting = 0;
  #resumes = 0;
  #onChange: (() => void)[] = [];

  /** `catchUp` hands over any directives that the next step must not start without. */
  constructor(
    private readonly receipt: Receipt,
    private readonly catchUp: (signal: AbortSignal) => Promise<void> | undefined = () => undefined,
  ) {}

  /** Aborts when a person stops the run. */
  get stopped(): AbortSignal {
    return this.#stop.signal;
  }

  accept(directive: Directive): void {
    if (this.#seen.has(directive.id)) return;
    this.#seen.add(directive.id);
    switch (directive.kind) {
      case "steer":
        this.#steers.push(directive);
        break;
      case "pause":
      case "resume":
        if (directive.kind === "resume") this.#resumes++;
        this.#pausesAndResumes.push(directive);
        if (this.#resting > 0) this.#applyPausesAndResumes();
        break;
      case "stop":
        this.receipt(directive.id);
        this.#stop.abort(directive);
        break;
      default:
        this.receipt(directive.id, {
          applied: false,
          unsupported: true,
          note: `This agent does not know "${directive.kind}".`,
        });
    }
    this.#wake();
  }

  /**
   * Call it before each step, and after reporting `iteration.started`. It holds while the run is paused, and returns at
   * once when the run is stopped.
   */
  async checkpoint(signal?: AbortSignal): Promise<void> {
    const wake = () => this.#wake();
    signal?.addEventListener("abort", wake);
    await this.resting(async () => {
      await this.catchUp(signal ? AbortSignal.any([signal, this.stopped]) : this.stopped);
      while (this.#paused && !this.stopped.aborted && !signal?.aborted) {
        // Not at once, since a pause may follow a resume in the same reply.
        await new Promise<void>((resolve) => this.#onChange.push(() => setImmediate(resolve)));
      }
    });
    signal?.removeEventListener("abort", wake);
  }

  /** Wraps a wait in which the agent takes no step, such as for a person. A pause then takes effect at once. */
  async resting<T>(wait: () => Promise<T>): Promise<T> {
    this.#resting++;
    try {
      this.#applyPausesAndResumes();
      return await wait();
    } finally {
      this.#resting--;
    }
  }

  /** Whether `takeSteers` has something to give. */
  get steered(): boolean {
    return this.#steers.length > 0;
  }

  /** Resolves once `takeSteers` has something to give, which may be never. */
  async untilSteered(): Promise<void> {
    while (!this.steered) await new Promise<void>((resolve) => this.#onChange.push(resolve));
  }

  /** Resolves at the next resume, which may be never. To a run that is out of quota, a resume means "try now". */
  async untilResumed(): Promise<void> {
    const before = this.#resumes;
    while (this.#resumes === before) await new Promise<void>((resolve) => this.#onChange.push(resolve));
  }

  /** What people have told the agent since the last call. Hand it to the agent: it now counts as delivered. */
  takeSteers(): string[] {
    return this.#steers.splice(0).map((steer) => {
      this.receipt(steer.id);
      return steer.text ?? "";
    });
  }

  /** Declines what never took effect, and releases a step that a pause still holds. */
  close(): void {
    for (const { id } of [...this.#steers.splice(0), ...this.#pausesAndResumes.splice(0)]) {
      this.receipt(id, { applied: false, note: "The run ended before the agent's next step." });
    }
    this.#paused = false;
    this.#wake();
  }

  #applyPausesAndResumes(): void {
    for (const { id, kind } of this.#pausesAndResumes.splice(0)) {
      this.#paused = kind === "pause";
      this.receipt(id);
    }
  }

  #wake(): void {
    for (const resolve of this.#onChange.splice(0)) resolve();
  }
}
