import type { Span } from "./span";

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

/** What a span says, in Loopwatch's words. Each vocabulary fills in what it knows. */
export interface Meaning extends Tokens {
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
export type Vocabulary = (span: Span) => Meaning | null;
