import type { Span } from "../decode/span";

export interface Tokens {
  /** Cached ones included. */
  inputTokens?: number;
  outputTokens?: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
  costUsd?: number;
}

export interface Evaluation {
  name: string;
  score?: number;
  label?: string;
  explanation?: string;
  judge?: string;
  /** Why the evaluation itself could not be made. */
  error?: string;
  at?: number;
}

/** A span's attributes, under names that all vocabularies share. Each vocabulary fills in what it knows. */
export interface SpanFields extends Tokens {
  /** `node` is an agent or a graph's node. `wrapper` only groups other spans. */
  kind?: "model" | "tool" | "node" | "wrapper";
  harness?: string;
  conversation?: string;
  /** The node that the span is, or that it ran in. */
  node?: string;
  workflow?: string;
  model?: string;
  /** The provider's id of the model's response. */
  response?: string;
  prompt?: string;
  answer?: string;
  /** The ids of the tool calls that a model asked for. */
  issued?: string[];
  tool?: string;
  call?: string;
  input?: unknown;
  output?: unknown;
  failed?: boolean;
  /** The agent has stopped for a person. A sentence that says what for. */
  waiting?: string;
  evaluations?: Evaluation[];
}

/** Reads one family of attribute names. Null when the span has none of them. */
export type Vocabulary = (span: Span) => SpanFields | null;
