import { z } from "zod";
import { name, pageQuery, timestamp } from "./fields";

export const auditQuery = pageQuery.extend({
  /** A whole action, such as `token.revoked`, or its noun, such as `token`. */
  action: name.optional(),
  subject: name.optional(),
  runId: name.optional(),
});
export type AuditQuery = z.infer<typeof auditQuery>;

export const auditItem = z.object({
  seq: z.int(),
  at: timestamp,
  action: z.string(),
  /** `server`, `person:ID` or `rule:ID`. */
  actor: z.string(),
  subject: z.string(),
  runId: z.string().nullable(),
  /** The entry as a sentence. */
  summary: z.string(),
  /** Null once its run was deleted. */
  detail: z.record(z.string(), z.unknown()).nullable(),
  hash: z.string(),
});
export type AuditItem = z.infer<typeof auditItem>;
