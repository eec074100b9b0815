import { randomBytes } from "node:crypto";
import type { SQL } from "drizzle-orm";
import { and, desc, inArray, sql } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { auditDetails, auditEntries } from "@/db/schema/audit";
import { toJson } from "@/db/schema/base";
import { runs } from "@/db/schema/runs";
import { LOCKS } from "@/db/sql";
import { formatActor } from "@/lib/protocol/audit";
import { entryHash, GENESIS } from "@/lib/protocol/audit-chain";
import type { Person } from "@/lib/server/context/caller";
import type { Tx } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { sha256 } from "@/lib/text/hash";
import { maskJson } from "@/lib/values/mask-json";

export type Actor =
  Pick<Person, "kind" | "id" | "name" | "email"> | { kind: "rule"; id: string; name: string } | { kind: "server" };

export interface AuditRecord {
  /** A noun and what happened to it: `request.decided`. */
  action: string;
  actor: Actor;
  /** The id of what it happened to. */
  subject: string;
  runId?: string;
  /**
   * Secrets in it are masked, since the log is exported and cannot be corrected. Without a `runId`, its `project` or
   * `projects` decide who may read the entry.
   */
  detail: Record<string, unknown>;
}

/** Notes the projects that an entry is about, so that the change is announced only to those who see them. */
async function noteProjects(tx: Tx, { runId, detail }: AuditRecord): Promise<void> {
  const names = [detail.project, detail.projects].flat().filter((name) => typeof name === "string");
  if (tx.caller.kind === "agent" || (!runId && names.length === 0)) return;
  const which = runId
    ? sql`${projects.id} = (select project_id from ${runs} where id = ${runId}::uuid)`
    : inArray(projects.name, names);
  const found = await tx.db
    .select({ id: projects.id })
    .from(projects)
    .where(and(projectInScope(tx, projects.id), which));
  for (const { id } of found) tx.changedProjects.add(id);
}

/** Appends to the chain in the transaction of the change. That is done last, since it locks the chain until the commit. */
export function recordAudit(tx: Tx, record: AuditRecord): void {
  tx.beforeCommit(async () => {
    await noteProjects(tx, record);
    await appendAudit(tx, record);
  });
}

/** Deletes the words of entries, which leaves the chain valid. Gives their numbers, in order. */
export async function eraseDetails(tx: Tx, which: SQL | undefined): Promise<number[]> {
  const erased = await tx.db
    .delete(auditDetails)
    .where(which ?? sql`false`)
    .returning({ seq: auditDetails.seq });
  return erased.map(({ seq }) => seq).sort((a, b) => a - b);
}

/** For a transaction that has no context, such as a restore's. */
export async function appendAudit(
  tx: Pick<Tx, "db" | "clock">,
  { action, actor, subject, runId, detail }: AuditRecord,
): Promise<void> {
  const by =
    actor.kind === "server" ? undefined : { name: actor.name, ...("email" in actor && { email: actor.email }) };
  // The salt keeps a deleted detail from being guessed back from its digest.
  const text = toJson({ by, ...maskJson(detail), salt: randomBytes(12).toString("base64url") });
  await tx.db.execute(sql`select pg_advisory_xact_lock(${LOCKS.audit})`);
  const [last] = await tx.db
    .select({ seq: auditEntries.seq, hash: auditEntries.hash })
    .from(auditEntries)
    .orderBy(desc(auditEntries.seq))
    .limit(1);
  const at = tx.clock.date();
  const fields = {
    seq: (last?.seq ?? 0) + 1,
    action,
    actor: formatActor(actor),
    subject,
    detailDigest: sha256(text),
    previous: last?.hash ?? GENESIS,
  };
  await tx.db.insert(auditEntries).values({ ...fields, at, hash: entryHash({ ...fields, at: at.toISOString() }) });
  await tx.db.insert(auditDetails).values({ seq: fields.seq, runId, detail: text });
}
