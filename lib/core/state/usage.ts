// Tokens and money. Tokens are estimated for as long as no reported cost stands for them. A cost that comes without
// tokens, as Claude Code's does when it exits, is a total for all the tokens before it that had no cost of their own.

import { type EventOf, SOURCES, type Source } from "@/lib/protocol/events";
import type { Cost, Usage } from "@/lib/protocol/runs";
import { parseTimestamp } from "@/lib/text/timestamp";
import { estimateUsd, type PriceOf, wholeInput } from "../prices";

const TOKENS = ["inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens"] as const;
const FIELDS = [...TOKENS, "costUsd"] as const;
export const MAX_MODELS = 32;
/** Two spans of one call, one with its cost and one with its tokens, end within this time. */
const SAME_CALL_MS = 1000;

type BySource<T> = Partial<Record<Source, T>>;
type Reported = Record<(typeof FIELDS)[number], number | null>;

/** One call to a model or, with no tokens, a total. */
export interface SpendRow extends Record<(typeof TOKENS)[number], number> {
  position: number;
  source: Source;
  at: number;
  model: string | null;
  costUsd: number | null;
  estimatedUsd: number | null;
  isTotal: boolean;
  /** The position of the total before it, or 0. A total stands for the rows that share this with it. */
  period: number;
}

interface Estimate {
  /** Null until a call has had a price. */
  usd: number | null;
  /** The models that had none. Null stands for tokens of no named model. */
  unpriced: (string | null)[];
}

export interface SourceUsage {
  reported: Reported;
  all: Estimate;
  /** Of the tokens that no reported cost stands for. */
  uncosted: Estimate;
  period: number;
  models: string[];
  /** The next event may be the other half of its call. */
  last?: { row: SpendRow; call?: string; standsForNothing: boolean };
}

const noEstimate = (): Estimate => ({ usd: null, unpriced: [] });
const newUsage = (): SourceUsage => ({
  reported: { inputTokens: null, outputTokens: null, cacheReadTokens: null, cacheWriteTokens: null, costUsd: null },
  all: noEstimate(),
  uncosted: noEstimate(),
  period: 0,
  models: [],
});
const UNREPORTED = newUsage();

const round = (usd: number) => (Number.isInteger(usd) ? usd : Number(usd.toFixed(10)));

/** One run may be reported live, traced and imported. Counting only the best source counts each thing once. */
export function bestSource(reported: BySource<unknown>): Source | undefined {
  return SOURCES.find((source) => reported[source] !== undefined);
}

const including = <T>(list: T[], one: T) => (list.includes(one) || list.length >= MAX_MODELS ? list : [...list, one]);

function withCall({ usd, unpriced }: Estimate, { estimatedUsd, model }: SpendRow): Estimate {
  if (estimatedUsd === null) return { usd, unpriced: including(unpriced, model) };
  return { usd: round((usd ?? 0) + estimatedUsd), unpriced };
}

/** All of it, the latest call included. That one is kept apart until it is known that its cost does not follow. */
function uncostedOf({ uncosted, last }: SourceUsage): Estimate {
  return last && last.row.costUsd === null ? withCall(uncosted, last.row) : uncosted;
}

/** A trace reports a call's tokens and its cost as two events, in either order. Gives the row that has both. */
function joinHalves({ last }: SourceUsage, row: SpendRow, call: string | undefined): SpendRow | undefined {
  if (!last || row.source !== "otlp") return undefined;
  if (row.isTotal) {
    const isItsCost = last.row.costUsd === null && call === `${last.call}/cost`;
    return isItsCost ? { ...last.row, costUsd: row.costUsd } : undefined;
  }
  const isItsTokens = last.standsForNothing && row.costUsd === null && row.at - last.row.at <= SAME_CALL_MS;
  return isItsTokens ? { ...row, position: last.row.position, costUsd: last.row.costUsd } : undefined;
}

interface Call {
  position: number;
  at: number;
  /** The run's model, for an event that names none. */
  model: string | undefined;
  priceOf: PriceOf;
}

/** Gives the row to store, which replaces any at its position. */
export function addUsage(totals: BySource<SourceUsage>, event: EventOf<"usage">, call: Call): SpendRow | undefined {
  if (FIELDS.every((field) => event[field] === undefined)) return undefined;
  const source = event.source ?? "live";
  const usage = totals[source] ?? newUsage();
  totals[source] = usage;
  for (const field of FIELDS) {
    const amount = event[field];
    if (amount !== undefined) usage.reported[field] = round((usage.reported[field] ?? 0) + amount);
  }
  const hasTokens = TOKENS.some((field) => event[field]);
  if (!hasTokens && event.costUsd === undefined) return undefined;

  const model = event.model ?? call.model ?? null;
  // Release 0.1.0 stored this field unchecked.
  const usedAt = event.usedAt === undefined ? undefined : parseTimestamp(String(event.usedAt))?.at;
  const at = Math.min(call.at, usedAt ?? call.at);
  const price = hasTokens && model ? call.priceOf(model, at, wholeInput(event)) : null;
  const row: SpendRow = {
    position: call.position,
    source,
    at,
    model,
    inputTokens: event.inputTokens ?? 0,
    outputTokens: event.outputTokens ?? 0,
    cacheReadTokens: event.cacheReadTokens ?? 0,
    cacheWriteTokens: event.cacheWriteTokens ?? 0,
    costUsd: event.costUsd ?? null,
    estimatedUsd: price && estimateUsd(event, price),
    isTotal: !hasTokens,
    period: usage.period,
  };
  if (hasTokens) usage.all = withCall(usage.all, row);
  if (hasTokens && model) usage.models = including(usage.models, model);

  const joined = joinHalves(usage, row, event.call);
  if (joined) {
    usage.last = { row: joined, standsForNothing: false };
    return joined;
  }
  usage.uncosted = uncostedOf(usage);
  const standsForNothing = row.isTotal && usage.uncosted.usd === null && usage.uncosted.unpriced.length === 0;
  usage.last = { row, call: event.call, standsForNothing };
  if (row.isTotal) [usage.uncosted, usage.period] = [noEstimate(), row.position];
  return row;
}

const bestOf = (totals: BySource<SourceUsage>) => totals[bestSource(totals) ?? "live"] ?? UNREPORTED;

export function usageOf(totals: BySource<SourceUsage>): Usage {
  const { reported, all } = bestOf(totals);
  return { ...reported, estimatedCostUsd: all.unpriced.length > 0 ? null : all.usd };
}

export function costOf(totals: BySource<SourceUsage>): Cost {
  const usage = bestOf(totals);
  const { usd, unpriced } = uncostedOf(usage);
  const reported = usage.reported.costUsd;
  return {
    usd: usd === null ? reported : round(usd + (reported ?? 0)),
    estimated: usd !== null,
    partial: unpriced.length > 0,
    unpricedModels: unpriced.filter((model) => model !== null),
  };
}

/** The rows that a later event may have changed, as they were at this state. */
export const lastRowsOf = (totals: BySource<SourceUsage>): SpendRow[] =>
  Object.values(totals).flatMap(({ last }) => last?.row ?? []);
