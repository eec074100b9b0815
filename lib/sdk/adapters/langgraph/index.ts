import { LoopwatchError, type Run } from "../../index";
import { fieldsOf } from "../pause";
import { type AdapterOptions, type Ending, supervise } from "../supervise";
import { reportingHandler } from "./callbacks";
import { PausedTools } from "./paused-tools";
import { singleUseAnswers } from "./single-use";
import { haltIn, interrupted, type Saver, type Snapshot } from "./thread";

export type { AdapterOptions, Ending };

/** A compiled graph, a functional-API entrypoint, or an agent from LangChain's `createAgent`. */
export interface Graph<Input, Output> {
  invoke(input: Input, config?: never): Promise<Output>;
}

/** LangGraph's own config. Every field is passed on. */
export interface GraphConfig {
  configurable?: Record<string, unknown>;
  callbacks?: unknown;
  signal?: AbortSignal;
  [field: string]: unknown;
}

interface Compiled<Output> {
  checkpointer?: Saver | false;
  invoke(input: unknown, config: GraphConfig): Promise<Output>;
  getState(config: GraphConfig): Promise<Snapshot>;
  getGraphAsync(config: GraphConfig): Promise<{ nodes: object; edges: { source: string; target: string }[] }>;
}

async function nodesAndEdges(graph: Compiled<unknown>) {
  const isOwn = (node: string) => node !== "__start__" && node !== "__end__";
  // The drawing is only a picture: a graph that cannot be drawn still runs, and shows the nodes that it visits.
  const drawn = await graph.getGraphAsync({}).catch(() => null);
  if (!drawn) return undefined;
  const edges = drawn.edges.map(({ source, target }) => ({ from: source, to: target }));
  return {
    nodes: Object.keys(drawn.nodes).filter(isOwn),
    edges: edges.filter(({ from, to }) => isOwn(from) && isOwn(to)),
  };
}

function withHandler(callbacks: unknown, handler: object): unknown {
  if (!callbacks || Array.isArray(callbacks)) return [...(Array.isArray(callbacks) ? callbacks : []), handler];
  return (callbacks as { copy(handlers: object[]): unknown }).copy([handler]);
}

/**
 * Runs a graph to its end in place of `graph.invoke`: it reports the run, turns each interrupt into requests, and resumes
 * with their decisions. A thread that is part-way goes on from there, and `input` is not used.
 */
export function runGraph<Input, Output>(
  run: Run,
  graph: Graph<Input, Output>,
  input: NoInfer<Input>,
  config: GraphConfig = {},
  options: AdapterOptions<Output> = {},
): Promise<Ending<Output>> {
  const compiled = graph as unknown as Compiled<Output>;
  const thread = config.configurable?.thread_id ?? run.key;

  return supervise(run, { ...options, signal: config.signal }, async ({ signal, beforeStep, decide }) => {
    const paused = new PausedTools();
    const callbacks = withHandler(config.callbacks, reportingHandler(run, beforeStep, paused));
    const given: Record<string, unknown> = {
      ...singleUseAnswers(compiled.checkpointer),
      ...config.configurable,
      thread_id: thread,
    };
    // A checkpoint's id says where to start. Kept, it would take every resume back there.
    const { checkpoint_id: from, ...configurable } = given;
    const latest = { ...config, configurable, callbacks, signal };
    const stored = async () =>
      compiled.checkpointer ? haltIn(thread, await compiled.getState(latest), compiled.checkpointer) : null;
    run.start({ harness: "langgraph", graph: await nodesAndEdges(compiled) });

    let halt = from ? null : await stored();
    let next: [unknown, GraphConfig] = [input, { ...latest, configurable: given }];
    for (;;) {
      if (halt) {
        paused.refuseIfShared();
        const decided = await decide(halt.pauses);
        if (decided.kind === "unanswered") return decided;
        // A slower tool may have paused since.
        paused.refuseIfShared();
        paused.clear();
        next = [halt.resume(decided.values), latest];
      }
      await beforeStep();
      const output = await compiled.invoke(...next);
      const raised = fieldsOf(output)?.__interrupt__;
      if (raised && !compiled.checkpointer) {
        throw new LoopwatchError(
          "no_checkpointer",
          "The graph paused, and cannot be resumed. Compile it with a checkpointer.",
        );
      }
      halt = interrupted(thread, Array.isArray(raised) ? raised : []) ?? (await stored());
      if (!halt) return { kind: "finished", output };
    }
  });
}
