import { z } from "zod";
import { name, timestamp } from "./fields";

const words = (max: number) => z.string().trim().min(1, "must not be blank").max(max);

/** Further fields of the action, such as a working folder. An approval needs exactly these and no others. */
const fields = z.record(z.string(), z.unknown()).optional();

// Strict, because a misspelt field would silently widen a rule.
export const ruleMatch = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("command"), command: words(2000), anyArguments: z.boolean().optional(), fields }),
  z.strictObject({
    kind: z.literal("path"),
    access: z.enum(["edit", "read"]),
    paths: z.array(words(500)).min(1).max(20),
    fields,
  }),
  z.strictObject({
    kind: z.literal("tool"),
    tool: name,
    input: z.unknown().optional(),
    anyInput: z.boolean().optional(),
    fields,
  }),
]);
export type RuleMatch = z.infer<typeof ruleMatch>;
export type MatchOf<Kind> = Extract<RuleMatch, { kind: Kind }>;

export const MOST_WAITING = 100;

export const ruleInput = z.strictObject({
  project: name,
  /** A run's key. Absent: every run of the project. */
  run: name.optional(),
  name: words(200).optional(),
  outcome: z.enum(["approved", "rejected"]),
  match: ruleMatch,
  /** Each becomes a rule of its own, with the same other fields. All are saved, or none. */
  also: z.array(ruleMatch).max(19).optional(),
  /** Goes to the agent with each decision. */
  note: words(2000).optional(),
  expiresAt: z.iso.datetime({ offset: true }).optional(),
  /** The id of a pending request, which saving answers if the rule matches it. */
  request: z.uuid().optional(),
  /** More of them, such as those that the preview gave as `waiting`. One that has gone meanwhile is passed over. */
  requests: z.array(z.uuid()).max(MOST_WAITING).optional(),
});
export type RuleInput = z.infer<typeof ruleInput>;

export const rule = z.object({
  id: z.string(),
  project: z.string(),
  run: z.object({ id: z.string(), key: z.string(), title: z.string() }).nullable(),
  name: z.string(),
  outcome: ruleInput.shape.outcome,
  match: ruleMatch,
  note: z.string().nullable(),
  status: z.enum(["active", "expired", "revoked"]),
  createdBy: z.string(),
  createdAt: timestamp,
  expiresAt: timestamp.nullable(),
  revokedBy: z.string().nullable(),
  revokedAt: timestamp.nullable(),
  /** How many requests it has decided. */
  answered: z.number(),
});
export type Rule = z.infer<typeof rule>;

export const savedRule = rule.extend({
  answeredRequest: z.boolean() /** The ids of all that saving answered. */,
  answeredRequests: z.array(z.string()),
  /** The rules that were saved for `also`. */
  also: z.array(rule),
});
export type SavedRule = z.infer<typeof savedRule>;

const replayed = z.object({ id: z.string(), action: z.string(), at: timestamp });

export const rulePreview = z.object({
  /** Past requests that were replayed, and the date from which they are complete. */
  examined: z.number(),
  since: timestamp,
  answered: z.number(),
  savedMs: z.number(),
  /** It matches these too, but a reject rule comes first. */
  overruled: z.number(),
  /** The distinct actions that it would have answered, commonest first. */
  actions: z.array(z.object({ action: z.string(), count: z.number() })),
  /** Of those answered: withdrawn with no decision here, so a person may have said no somewhere else. */
  withdrawn: z.number(),
  differentCount: z.number(),
  /** The latest of those that a person, or another rule, answered differently. */
  different: z.array(
    replayed.extend({ by: z.string(), did: z.enum(["approved", "edited", "rejected"]), note: z.string().nullable() }),
  ),
  /** Whether saving would answer `request`. */
  answersRequest: z.boolean(),
  /** The other pending requests that it would answer, oldest first. */
  waiting: z.array(replayed),
});
export type RulePreview = z.infer<typeof rulePreview>;

/** A request from which rules are drafted. Without `matches`, `why` says what stands in the way. */
export interface RuleSource {
  request: string;
  title: string;
  pending: boolean;
  project: string;
  run: string;
  matches?: RuleMatch[];
  why?: string;
}
