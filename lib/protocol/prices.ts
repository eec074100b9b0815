import { z } from "zod";
import { timestamp } from "./fields";
import { LIMITS } from "./limits";

const perMillion = z.number().min(0).max(100_000);

/** US dollars for a million tokens. Cached tokens without a price of their own cost what other input does. */
export const price = z.object({
  input: perMillion,
  output: perMillion,
  cacheRead: perMillion.optional(),
  cacheWrite: perMillion.optional(),
  /** For a cache that is kept for an hour. Absent: as `cacheWrite`. */
  cacheWriteHour: perMillion.optional(),
});
export type Price = z.infer<typeof price>;

export const modelName = z.string().trim().min(1).max(LIMITS.nameChars);

export const priceInput = price.extend({ model: modelName });
export type PriceInput = z.infer<typeof priceInput>;

export const modelPrice = z.object({
  model: z.string(),
  /** For a small context, where the price depends on its size. Null if the model has none. */
  price: price.nullable(),
  /** `owner`: the price is kept under this very name. `similar`: under a shorter one, such as that without a date. */
  from: z.enum(["owner", "similar", "table"]).nullable(),
  /** Null if no stored run has used it. */
  lastUsedAt: timestamp.nullable(),
});
export type ModelPrice = z.infer<typeof modelPrice>;
