import type { PriceOf } from "@/lib/core/prices";
import type { RunState } from "@/lib/core/state/run-state";
import { MAX_MODELS } from "@/lib/core/state/usage";
import type { Price } from "@/lib/protocol/prices";
import { sha256 } from "@/lib/text/hash";
import { canonicalJson } from "@/lib/values/json";
import { namesOf } from "./names";
import { tablePrice } from "./table";

/** The prices that owners have set, by the model's plain name. Null if there are none. */
export type OwnPrices = Record<string, Price> | null;

export function ownPrice(own: OwnPrices, model: string): Price | undefined {
  const name = own && namesOf(model).find((one) => Object.hasOwn(own, one));
  return name ? own[name] : undefined;
}

/** An owner's price comes before the table's, at any date and size of context. */
export const pricesWith =
  (own: OwnPrices): PriceOf =>
  (model, at, inputTokens) =>
    ownPrice(own, model) ?? tablePrice(model, at, inputTokens);

/** Changes when an owner changes the price of a model that the run has used. */
export function priceStamp(own: OwnPrices, { usage }: RunState): string | undefined {
  if (!own) return undefined;
  const models = Object.values(usage).flatMap((one) => one.models);
  // A list that is full may have left models out.
  const used = models.length >= MAX_MODELS ? [own] : models.flatMap((model) => ownPrice(own, model) ?? []);
  return used.length > 0 ? sha256(canonicalJson(used)).slice(0, 16) : undefined;
}
