import { randomBytes } from "node:crypto";
import { and, eq, isNull } from "drizzle-orm";
import { type Db, db } from "@/db/database";
import { people, projects, tokens } from "@/db/schema/access";
import { transact } from "@/db/transact";
import { recordAudit } from "@/lib/audit/record";
import { sha256 } from "@/lib/protocol/audit-chain";
import type { Caller, Person } from "./caller";

const LAST_USE_PRECISION_MS = 60_000;

type Holder = { projectId: string } | { personId: string };

/** Stores a token's hash, and gives the token. It is random and long, so a fast hash is enough. */
export async function storeToken(from: Db, holder: Holder, name: string, given?: string) {
  const token = given ?? `${"projectId" in holder ? "lwa" : "lwp"}_${randomBytes(32).toString("base64url")}`;
  const [row] = await from
    .insert(tokens)
    .values({ ...holder, name, hash: sha256(token) })
    .returning({ id: tokens.id });
  if (!row) throw new Error("The token was not stored.");
  return { id: row.id, token };
}

export function createAgentToken(owner: Person, project: string, name: string) {
  return transact("main", async (tx) => {
    const [found] = await tx.select().from(projects).where(eq(projects.name, project));
    if (!found) return null;
    const made = await storeToken(tx, { projectId: found.id }, name);
    await recordAudit(tx, { action: "token.created", actor: owner, subject: made.id, detail: { name, project } });
    return made;
  });
}

export async function callerByToken(token: string, baseUrl: string): Promise<Caller | null> {
  const [found] = await db()
    .select({ id: tokens.id, lastUsedAt: tokens.lastUsedAt, project: projects, person: people })
    .from(tokens)
    .leftJoin(projects, eq(projects.id, tokens.projectId))
    .leftJoin(people, eq(people.id, tokens.personId))
    .where(and(eq(tokens.hash, sha256(token)), isNull(tokens.revokedAt)));
  if (!found) return null;
  if (Date.now() - (found.lastUsedAt?.getTime() ?? 0) > LAST_USE_PRECISION_MS) {
    // A full disk must not lock people out of reading.
    await db()
      .update(tokens)
      .set({ lastUsedAt: new Date() })
      .where(eq(tokens.id, found.id))
      .catch(() => {});
  }
  const { project, person } = found;
  if (project) return { kind: "agent", tokenId: found.id, projectId: project.id, project: project.name, baseUrl };
  if (!person) return null;
  const { id, name, email, role } = person;
  return { kind: "person", id, name, email, role, via: { kind: "token", id: found.id }, baseUrl };
}
