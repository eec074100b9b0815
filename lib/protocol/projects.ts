import { z } from "zod";
import { isTimeZone } from "../values/time-zone";
import { cost, REASONS } from "./runs";

const limit = z.number().positive().max(1e12).optional();

/** Limits that a person sets. An absent one does not apply. */
export const limitsInput = z.object({ iterations: limit, tokens: limit, costUsd: limit, minutes: limit });

const change = limit.nullable();

/** A number sets that limit, null removes it, and an absent one stays as it is. */
export const limitsChange = z.object({ iterations: change, tokens: change, costUsd: change, minutes: change });
export type LimitsChange = z.infer<typeof limitsChange>;

const amount = z.number().nullable();

export const limitsReport = z.object({
  limits: limitsInput,
  /** Null where nothing is reported: such a limit cannot hold. `minutes` leaves out waiting and idle time. */
  spent: z.object({ iterations: amount, tokens: amount, costUsd: amount, minutes: amount }),
  /** How `spent.costUsd` is made up. */
  cost,
});
export type LimitsReport = z.infer<typeof limitsReport>;

/** The level of a verdict that names none and gives each check's command, as Loopwatch's own do. */
export const COMMAND_LEVEL = "checks";

const level = z.string().trim().min(1).max(100);

/** A limit is no diagnosis: it is changed, not turned down. */
const adjustableReason = z.enum(REASONS).exclude(["over_limit"]);

/** A week. */
export const MAX_ESCALATION_MINUTES = 10_080;

const fields = {
  /** For every run with no live run above it, except where a person has set or removed that limit for the run. */
  limits: limitsInput,
  pauseWhenStuck: z.boolean(),
  /** Send an unattended agent back to work when it stops without a reason. */
  keepGoing: z.boolean(),
  /** Delete runs this long after their last activity. 0 keeps them for good. */
  retentionDays: z.int().min(0).max(36_500),
  /** The levels of proof that a verdict may name, weakest first. */
  levels: z.array(level).max(20).optional(),
  /** The least of `levels` that verifies. Null or absent: any pass does. */
  minimumLevel: level.nullable().optional(),
  /** Findings with these reasons are warnings at most: they notify nobody, pause nothing and make no run stuck. */
  warnOnly: z.array(adjustableReason).max(100).optional(),
  /** Only owners and members see the project. For anyone else it does not exist. */
  restricted: z.boolean().optional(),
  /** Only owners make standing rules for it. */
  rulesByOwnersOnly: z.boolean().optional(),
  /** A request that its approvers or its run's owner have not answered in this time goes to the rest who may decide. Null: never. Absent: 15. */
  escalateAfterMinutes: z.number().min(0).max(MAX_ESCALATION_MINUTES).nullable().optional(),
  /** While it is restricted, the ids of the ntfy, Slack and webhook destinations that still get its notices. */
  sharedDestinations: z.array(z.guid()).max(100).optional(),
  /** What all of its runs together may cost in a day. Null or absent: any amount. */
  budgetUsdPerDay: limit.nullable(),
  /** The IANA time zone at whose midnight the budget's day begins. Absent: UTC. */
  budgetTimeZone: z.string().max(100).refine(isTimeZone, "Enter a time zone such as Europe/Berlin.").optional(),
};

export const projectSettings = z.object(fields);
export type ProjectSettings = z.infer<typeof projectSettings>;

export const settingsChange = projectSettings.partial().extend({
  /** Changes single limits, where `limits` replaces them all. */
  limitChanges: limitsChange.optional(),
});
export type SettingsChange = z.infer<typeof settingsChange>;

const DEFAULT_ESCALATION_MINUTES = 15;

/** Null if its requests never escalate. */
export const escalationMinutes = ({
  escalateAfterMinutes = DEFAULT_ESCALATION_MINUTES,
}: Pick<ProjectSettings, "escalateAfterMinutes">) => escalateAfterMinutes;

/** Whether a shared destination, which outsiders may read, gets the notices of a project with these settings. */
export const getsNoticesOf = (
  { restricted, sharedDestinations = [] }: Pick<ProjectSettings, "restricted" | "sharedDestinations">,
  destinationId: string,
) => !restricted || sharedDestinations.includes(destinationId);

export const DEFAULT_SETTINGS: ProjectSettings = {
  limits: {},
  pauseWhenStuck: false,
  keepGoing: false,
  retentionDays: 0,
};
