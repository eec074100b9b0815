import { z } from "zod";
import { timestamp } from "./fields";

export const spendAmount = z.object({
  /** Reported costs and estimates together. Null when tokens were used and none of them has a price. */
  usd: z.number().nullable(),
  /** Some of `usd` is an estimate. */
  estimated: z.boolean(),
  /** Tokens that have no price are left out. */
  partial: z.boolean(),
});
export type SpendAmount = z.infer<typeof spendAmount>;

/** `previous` is of the period before, which is as long. */
const compared = spendAmount.extend({ previous: spendAmount });

/** `name` is null for the runs that have no repository, model or owner. */
const spendShare = compared.extend({ name: z.string().nullable() });
export type SpendShare = z.infer<typeof spendShare>;

/** `buckets`, `repositories`, `models` and `people` each add up to `total`. The last three are costliest first. */
export const spend = z.object({
  total: compared,
  /** Runs that used tools and reported neither tokens nor a cost. They make `total` partial too. */
  unreportedRuns: z.number(),
  buckets: z.array(compared.extend({ from: timestamp })),
  repositories: z.array(spendShare),
  models: z.array(spendShare),
  /** Empty when none of the runs has an owner. */
  people: z.array(spendShare),
  /** The part of `total` that went to runs that were stuck in the period, with their descendants. */
  stuck: spendAmount.extend({ runs: z.number() }),
  accepted: z.object({
    /** How often work was accepted in the period. */
    changes: z.number(),
    /** Those whose cost is known, and their mean. */
    costed: z.number(),
    each: spendAmount,
    /** The 20 costliest runs, each with what it and its descendants spent on its `changes`. */
    runs: z.array(spendAmount.extend({ runId: z.string(), title: z.string(), changes: z.number() })),
  }),
});
export type Spend = z.infer<typeof spend>;
