import { randomBytes } from "node:crypto";
import { desc, sql } from "drizzle-orm";
import { auditDetails, auditEntries } from "@/db/schema/audit";
import { toJson } from "@/db/schema/base";
import { LOCKS } from "@/db/sql";
import type { Tx } from "@/db/transact";
import type { Person } from "@/lib/access/caller";
import { entryHash, GENESIS, sha256 } from "@/lib/protocol/audit-chain";

export type Actor =
  Pick<Person, "kind" | "id" | "name" | "email"> | { kind: "rule"; id: string; name: string } | { kind: "server" };

export interface AuditRecord {
  /** A noun and what happened to it: `request.decided`. */
  action: string;
  actor: Actor;
  /** The id of what it happened to. */
  subject: string;
  runId?: string;
  detail: Record<string, unknown>;
}

/** Appends to the chain in the transaction of the change. Call it last: it holds the chain's lock until the commit. */
export async function recordAudit(tx: Tx, { action, actor, subject, runId, detail }: AuditRecord): Promise<void> {
  const by =
    actor.kind === "server" ? undefined : { name: actor.name, ...("email" in actor && { email: actor.email }) };
  // The salt keeps a deleted detail from being guessed back from its digest.
  const text = toJson({ by, ...detail, salt: randomBytes(12).toString("base64url") });
  await tx.execute(sql`select pg_advisory_xact_lock(${LOCKS.audit})`);
  const [last] = await tx
    .select({ seq: auditEntries.seq, hash: auditEntries.hash })
    .from(auditEntries)
    .orderBy(desc(auditEntries.seq))
    .limit(1);
  const at = new Date();
  const fields = {
    seq: (last?.seq ?? 0) + 1,
    action,
    actor: actor.kind === "server" ? actor.kind : `${actor.kind}:${actor.id}`,
    subject,
    detailDigest: sha256(text),
    previous: last?.hash ?? GENESIS,
  };
  await tx.insert(auditEntries).values({ ...fields, at, hash: entryHash({ ...fields, at: at.toISOString() }) });
  await tx.insert(auditDetails).values({ seq: fields.seq, runId, detail: text });
}
