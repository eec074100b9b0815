import { LoopwatchError } from "../../index";

/**
 * LangGraph gives the interrupts of one task one id, hands out answers in the order that tools happen to ask, and runs
 * the whole task again for each. With two paused tools, an approval could reach the wrong one, or run its own twice.
 */
export class PausedTools {
  readonly #byTask = new Map<string, Map<unknown, string>>();

  /** A tool that calls another throws that one's interrupt again, which counts once. */
  add(task: string, tool: string, interrupt: unknown): void {
    this.#byTask.set(task, new Map(this.#byTask.get(task)).set(interrupt, tool));
  }

  clear(): void {
    this.#byTask.clear();
  }

  refuseIfShared(): void {
    const tools = [...this.#byTask.values()].find((each) => each.size > 1);
    if (!tools) return;
    throw new LoopwatchError(
      "shared_interrupt",
      `The tools ${[...tools.values()].join(" and ")} paused in one task, where LangGraph cannot keep their decisions apart. Give each call its own task, with Send or createAgent.`,
    );
  }
}
