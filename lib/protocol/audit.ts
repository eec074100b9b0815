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

export type AuditActor = { kind: "server" } | { kind: "person" | "rule"; id: string };

/** An actor is one string on the wire and in the database, where the hash chain covers it. */
export const formatActor = (actor: AuditActor) => (actor.kind === "server" ? actor.kind : `${actor.kind}:${actor.id}`);

export function parseActor(actor: string): AuditActor {
  if (actor === "server") return { kind: "server" };
  const [kind, id = ""] = actor.split(":");
  return { kind: kind === "rule" ? "rule" : "person", id };
}
