import { z } from "zod";
import { name, timestamp } from "./fields";

export const DIRECTIVE_KINDS = ["steer", "pause", "resume", "stop"] as const;
export type DirectiveKind = (typeof DIRECTIVE_KINDS)[number];

export const directiveInput = z
  .object({
    kind: z.enum(DIRECTIVE_KINDS),
    text: z.string().max(16_000).optional(),
    /** Unique in the run. The same key is the same directive. */
    key: name.optional(),
  })
  .refine((input) => input.kind !== "steer" || Boolean(input.text?.trim()), {
    path: ["text"],
    error: "must be a message for the agent to read",
  });
export type DirectiveInput = z.infer<typeof directiveInput>;

export const directive = z.object({
  id: z.string(),
  /** The run's key. */
  run: z.string(),
  kind: z.enum(DIRECTIVE_KINDS),
  text: z.string().nullable(),
  /** `declined`: its receipt said `applied: false`. `unsupported`: and that it never could. `cancelled`: the run finished first. */
  status: z.enum(["queued", "delivered", "declined", "unsupported", "cancelled"]),
  by: z.string(),
  /** A steer that sends work back after a review. It outlasts a finish, until the run is resumed. */
  review: z.boolean().optional(),
  createdAt: timestamp,
  closedAt: timestamp.nullable(),
  /** What the harness said in its receipt. */
  note: z.string().nullable(),
});
export type Directive = z.infer<typeof directive>;
