import type { Run } from "../../index";
import { fieldsOf } from "../pause";
import { type AdkEvent, CONFIRMATION, CREDENTIAL, callsIn, INPUT, responsesIn } from "./event";

const OWN_CALLS = new Set<unknown>([CONFIRMATION, INPUT, CREDENTIAL]);

/** Turns ADK's events into a run's. Agents are nodes when there are several. */
export class EventReporter {
  readonly #nodes = new Set<string>();
  readonly #asking = new Set<string>();
  readonly #calls = new Map<string, { tool: string; node?: string }>();

  constructor(
    private readonly run: Run,
    private readonly hasSubAgents: boolean,
  ) {}

  report(event: AdkEvent): void {
    const node = this.hasSubAgents || event.nodeInfo ? event.author : undefined;
    if (node && event.content && !this.#nodes.has(node)) {
      this.#nodes.add(node);
      this.run.report({ type: "node.started", node });
    }
    this.#message(event, node);
    this.#tools(event, node);
    if (node && callsIn(event).some(({ name, args }) => name === INPUT && args?.interruptId)) this.#asking.add(node);
    const isLastWord = event.content && callsIn(event).length + responsesIn(event).length === 0;
    if (node && (isLastWord || event.actions?.transferToAgent || event.errorCode))
      this.#finishNode(node, !event.errorCode);
  }

  /** A workflow's node that asked ends with the answer, and has no event to say so. */
  answered(): void {
    for (const node of this.#asking) this.#finishNode(node, true);
    this.#asking.clear();
  }

  close(): void {
    for (const node of this.#nodes) this.#finishNode(node, true);
  }

  #finishNode(node: string, ok: boolean): void {
    if (this.#nodes.delete(node)) this.run.report({ type: "node.finished", node, ok });
  }

  #message(event: AdkEvent, node: string | undefined): void {
    const text = (event.content?.parts ?? []).map((part) => (part.thought ? "" : (part.text ?? ""))).join("");
    if (text.trim()) this.run.report({ type: "message", text, node });
    this.usage(event, node);
  }

  usage({ id, usageMetadata: usage, modelVersion }: AdkEvent, node?: string): void {
    if (!usage) return;
    this.run.report({
      type: "usage",
      call: id,
      node,
      model: modelVersion,
      inputTokens: usage.promptTokenCount,
      // Gemini counts thinking apart from the answer, and bills both as output.
      outputTokens: usage.thoughtsTokenCount
        ? usage.thoughtsTokenCount + (usage.candidatesTokenCount ?? 0)
        : usage.candidatesTokenCount,
      cacheReadTokens: usage.cachedContentTokenCount,
    });
  }

  #tools(event: AdkEvent, node: string | undefined): void {
    for (const { id: call, name: tool, args } of callsIn(event)) {
      if (!call || !tool || OWN_CALLS.has(tool)) continue;
      this.#calls.set(call, { tool, node });
      this.run.report({ type: "tool.started", call, tool, input: args, node, batch: event.id || undefined });
    }
    for (const { id: call, name: tool, response } of responsesIn(event)) {
      if (!call || !tool || OWN_CALLS.has(tool)) continue;
      this.#calls.delete(call);
      this.run.report({ type: "tool.finished", call, tool, output: response, ok: !response?.error, node });
    }
    const confirmations = callsIn(event).filter(({ name }) => name === CONFIRMATION);
    if (confirmations.length === 0) return;
    // ADK has run the turn's other calls and drops their results. Left open, they would look hung.
    const gated = new Set(confirmations.map(({ args }) => fieldsOf(args?.originalFunctionCall)?.id));
    for (const [call, open] of this.#calls) {
      if (open.node !== node) continue;
      this.#calls.delete(call);
      if (!gated.has(call)) this.run.report({ type: "tool.finished", call, ...open });
    }
  }
}
