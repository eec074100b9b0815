import { z } from "zod";

const limit = z.number().positive().max(1e12).optional();

/** Limits that a person sets. An absent one does not apply. */
export const limitsInput = z.object({ iterations: limit, tokens: limit, costUsd: limit, minutes: limit });

const amount = z.number().nullable();

export const limitsReport = z.object({
  limits: limitsInput,
  /** Null where nothing is reported: such a limit cannot hold. `minutes` leaves out waiting and idle time. */
  spent: z.object({ iterations: amount, tokens: amount, costUsd: amount, minutes: amount }),
});
export type LimitsReport = z.infer<typeof limitsReport>;

const fields = {
  /** For every run that has no parent and no limits of its own. */
  limits: limitsInput,
  pauseWhenStuck: z.boolean(),
  /** Send an unattended agent back to work when it stops without a reason. */
  keepGoing: z.boolean(),
  /** Delete runs this long after their last activity. 0 keeps them for good. */
  retentionDays: z.int().min(0).max(36_500),
};

export const projectSettings = z.object(fields);
export type ProjectSettings = z.infer<typeof projectSettings>;

export const DEFAULT_SETTINGS: ProjectSettings = {
  limits: {},
  pauseWhenStuck: false,
  keepGoing: false,
  retentionDays: 0,
};
