import { messageOf } from "../../errors";
import type { Run } from "../../index";
import { digest, fieldsOf, textOf } from "../pause";
import type { PausedTools } from "./paused-tools";

type Metadata = Record<string, unknown> | undefined;

interface ModelMessage {
  tool_calls?: { id?: string }[];
  usage_metadata?: {
    input_tokens?: number;
    output_tokens?: number;
    input_token_details?: { cache_read?: number; cache_creation?: number };
  };
}
type ModelResult = { generations?: { text?: string; message?: ModelMessage }[][] };

/** `node:task|inner:task`. It is the same when a task runs again after an interrupt, in this process or the next. */
const namespaceOf = (metadata: Metadata) => textOf(metadata?.langgraph_checkpoint_ns) ?? "";
/** What happens inside a subgraph belongs to the node that holds it. */
const nodeOf = (metadata: Metadata) => namespaceOf(metadata).split(":")[0] || undefined;

const nameOf = (error: unknown) => fieldsOf(error)?.name;
const isInterrupt = (error: unknown) => nameOf(error) === "GraphInterrupt" || nameOf(error) === "NodeInterrupt";
/** A node that hands over to its parent graph does so by throwing. */
const isHandover = (error: unknown) => nameOf(error) === "ParentCommand";

function parsed(input: string): unknown {
  try {
    return JSON.parse(input);
  } catch {
    return input;
  }
}

function take<T>(open: Map<string, T>, id: string): T | undefined {
  const found = open.get(id);
  open.delete(id);
  return found;
}

function nodeCallbacks(run: Run, beforeStep: () => Promise<void>) {
  const open = new Map<string, string>();
  const finish = (node: string | undefined, ok: boolean) => node && run.report({ type: "node.finished", node, ok });
  return {
    async handleChainStart(
      _chain: unknown,
      _input: unknown,
      id: string,
      _parent?: string,
      tags?: string[],
      metadata?: Metadata,
    ) {
      const [node, namespace] = [nodeOf(metadata), namespaceOf(metadata)];
      if (!node || node === "__start__" || !tags?.some((tag) => tag.startsWith("graph:step:"))) return;
      await beforeStep();
      if (namespace.includes("|")) return;
      open.set(id, node);
      // An interrupted node stays open, and its second start is a duplicate: one visit, however often it waits.
      run.report({ type: "node.started", id: digest("node", namespace), node });
    },
    handleChainEnd: (_output: unknown, id: string) => finish(take(open, id), true),
    handleChainError(error: unknown, id: string) {
      const node = take(open, id);
      if (!isInterrupt(error)) finish(node, isHandover(error));
    },
  };
}

/** The model call that asked for each tool call, until that starts. */
type Batches = Map<string, string>;

function toolCallbacks(run: Run, paused: PausedTools, batches: Batches) {
  const open = new Map<string, { call: string; tool: string; input: unknown; node?: string; task: string }>();
  const finish = (id: string, ok: boolean, output: unknown) => {
    const started = take(open, id);
    if (!started) return;
    const { task: _task, ...call } = started;
    run.report({ type: "tool.finished", ...call, ok, output });
  };
  return {
    handleToolStart(
      _tool: unknown,
      input: string,
      id: string,
      _parent?: string,
      _tags?: string[],
      metadata?: Metadata,
      name?: string,
      callId?: string,
    ) {
      // Some models number their calls afresh in each turn.
      const call = {
        call: digest(namespaceOf(metadata), callId ?? id),
        tool: name ?? "tool",
        input: parsed(input),
        node: nodeOf(metadata),
        batch: take(batches, callId ?? ""),
      };
      open.set(id, { ...call, task: namespaceOf(metadata) });
      run.report({ type: "tool.started", id: call.call, ...call });
    },
    handleToolEnd(output: unknown, id: string) {
      const message = fieldsOf(output);
      if (message && "tool_call_id" in message) finish(id, message.status !== "error", message.content);
      else finish(id, true, output);
    },
    handleToolError(error: unknown, id: string) {
      if (!isInterrupt(error)) return finish(id, isHandover(error), messageOf(error));
      const started = take(open, id);
      if (started) paused.add(started.task, started.tool, error);
    },
  };
}

function modelCallbacks(run: Run, batches: Batches) {
  const open = new Map<string, Metadata>();
  return {
    handleChatModelStart(
      _model: unknown,
      _messages: unknown,
      id: string,
      _parent?: string,
      _params?: unknown,
      _tags?: string[],
      metadata?: Metadata,
    ) {
      open.set(id, metadata);
    },
    handleLLMError: (_error: unknown, id: string) => open.delete(id),
    handleLLMEnd(result: ModelResult, id: string) {
      const metadata = take(open, id);
      const node = nodeOf(metadata);
      const { text, message } = result.generations?.[0]?.[0] ?? {};
      if (text?.trim()) run.report({ type: "message", text, node });
      for (const call of message?.tool_calls ?? []) if (call.id) batches.set(call.id, id);
      const usage = message?.usage_metadata;
      if (!usage) return;
      run.report({
        type: "usage",
        call: id,
        node,
        model: textOf(metadata?.ls_model_name),
        inputTokens: usage.input_tokens,
        outputTokens: usage.output_tokens,
        cacheReadTokens: usage.input_token_details?.cache_read,
        cacheWriteTokens: usage.input_token_details?.cache_creation,
      });
    },
  };
}

/** A LangChain callback handler. It is awaited, and its errors are raised, so that it can hold or stop a node. */
export function reportingHandler(run: Run, beforeStep: () => Promise<void>, paused: PausedTools): object {
  const settings = { name: "loopwatch", awaitHandlers: true, raiseError: true };
  const batches: Batches = new Map();
  return {
    ...settings,
    ...nodeCallbacks(run, beforeStep),
    ...toolCallbacks(run, paused, batches),
    ...modelCallbacks(run, batches),
  };
}
