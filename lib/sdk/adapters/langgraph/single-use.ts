import { fieldsOf } from "../pause";

type Write = [channel: string, value: unknown];
type Saver = { putWrites(config: unknown, writes: Write[], task: string, ...more: unknown[]): Promise<void> };

const RESUME = "__resume__";
/** A task's id is a UUID. A command's own values are filed under zeros, or under an interrupt's id. */
const TASK = /^(?!0{8}-0{4})[\da-f]{8}-/;

/**
 * LangGraph stores a task's answers with its writes, and gives them to it again unless it is marked as done. So an action
 * would run again on its old approval, whatever is decided next, in two cases.
 */
function consumeAnswers(writes: Write[]): Write[] {
  const others = writes.filter(([channel]) => channel !== RESUME);
  // It finished and wrote nothing, and a task beside it may pause again.
  if (others.length === 0) return [...writes, ["__no_writes__", null]];
  // It threw, and the next call will ask again.
  return others.some(([channel]) => channel === "__error__") ? others : writes;
}

/** The part of `configurable` that lends a graph its own checkpointer, changed so that an answer is used once. */
export function singleUseAnswers(checkpointer: unknown): object {
  if (!fieldsOf(checkpointer)) return {};
  const saver = checkpointer as Saver;
  const putWrites: Saver["putWrites"] = (config, writes, task, ...more) =>
    saver.putWrites(config, TASK.test(task) && writes.length > 0 ? consumeAnswers(writes) : writes, task, ...more);
  const get = (target: Saver, name: string | symbol) => {
    const value = name === "putWrites" ? putWrites : Reflect.get(target, name);
    return typeof value === "function" ? value.bind(target) : value;
  };
  return { __pregel_checkpointer: new Proxy(saver, { get }) };
}
