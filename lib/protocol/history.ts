import { z } from "zod";
import { OUTCOMES } from "./events";
import { pageQuery } from "./fields";
import { agentRequest } from "./requests";
import { REASONS, RUN_STATES } from "./runs";

export const ENDINGS = ["approved", "rejected", "answered", "expired", "withdrawn"] as const;

const text = z.string().optional();
const dayOrMoment = z
  .union([z.iso.date(), z.iso.datetime({ offset: true })], {
    error: "must be a day, as 2026-03-01, or an ISO 8601 time",
  })
  .refine((given) => given >= "1970" && given < "9999", "must be in 1970 or later")
  .optional();

const common = { q: z.string().max(500).optional(), project: text, from: dayOrMoment, to: dayOrMoment };

export const runFilters = z.object({
  ...common,
  key: text,
  /** The descendants of the run with this id. */
  ancestorId: z.uuid().optional(),
  state: z.enum(RUN_STATES).optional(),
  outcome: z.enum(OUTCOMES).optional(),
  verified: z.enum(["true", "false"]).optional(),
  harness: text,
  model: text,
  branch: text,
  repo: text,
  host: text,
  owner: z
    .string()
    .regex(/^(me|none|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})$/, "must be a person's id, `me` or `none`")
    .optional(),
  /** Runs that have ever had a finding with this reason. */
  finding: z.enum(REASONS).optional(),
});
export type RunFilters = z.infer<typeof runFilters>;

export const decisionFilters = z.object({
  ...common,
  runId: z.uuid().optional(),
  outcome: z.enum(ENDINGS).optional(),
  /** Part of the name of a person or a rule. */
  by: z.string().max(200).optional(),
});
export const decisionsQuery = pageQuery.extend(decisionFilters.shape);
export type DecisionsQuery = z.infer<typeof decisionsQuery>;

export const closedRequest = agentRequest.extend({ runTitle: z.string() });
export type ClosedRequest = z.infer<typeof closedRequest>;
