import { randomBytes } from "node:crypto";
import { and, eq, isNull, type SQL } from "drizzle-orm";
import { type Db, db } from "@/db/database";
import { people, projects, tokens } from "@/db/schema/access";
import { isId } from "@/db/sql";
import { type Tx, transact } from "@/db/transact";
import { CHANGED } from "@/db/wake";
import { recordAudit } from "@/lib/audit/record";
import { revokedTopic } from "@/lib/live/revocation";
import type { TokenSummary } from "@/lib/protocol/access";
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
    tx.announce(CHANGED);
    await recordAudit(tx, { action: "token.created", actor: owner, subject: made.id, detail: { name, project } });
    return made;
  });
}

export function createPersonalToken(person: Person, name: string) {
  return transact("main", async (tx) => {
    const made = await storeToken(tx, { personId: person.id }, name);
    tx.announce(CHANGED);
    await recordAudit(tx, { action: "token.created", actor: person, subject: made.id, detail: { name } });
    return made;
  });
}

/** An owner sees and revokes every token, anyone else only their own. */
const managedBy = (person: Person) => (person.role === "owner" ? undefined : eq(tokens.personId, person.id));

async function selectTokens(from: Db, which: SQL | undefined): Promise<TokenSummary[]> {
  const { id, name, createdAt, lastUsedAt } = tokens;
  const rows = await from
    .select({ id, name, project: projects.name, person: { id: people.id, name: people.name }, createdAt, lastUsedAt })
    .from(tokens)
    .leftJoin(projects, eq(projects.id, tokens.projectId))
    .leftJoin(people, eq(people.id, tokens.personId))
    .where(which)
    .orderBy(createdAt, id);
  return rows.map((row) => ({
    ...row,
    createdAt: row.createdAt.toISOString(),
    lastUsedAt: row.lastUsedAt?.toISOString() ?? null,
  }));
}

export const listTokens = (person: Person) => selectTokens(db(), and(managedBy(person), isNull(tokens.revokedAt)));

/** Revokes these tokens and ends what they have open. Gives the ids of those that were still in force. */
export async function endTokens(tx: Tx, which: SQL | undefined): Promise<string[]> {
  const ended = await tx
    .update(tokens)
    .set({ revokedAt: new Date() })
    .where(and(which, isNull(tokens.revokedAt)))
    .returning({ id: tokens.id });
  tx.announce(CHANGED, ...ended.map(({ id }) => revokedTopic(id)));
  return ended.map(({ id }) => id);
}

/** Null if there is no such token for this person. Revoking one again changes nothing. */
export async function revokeToken(person: Person, id: string): Promise<TokenSummary | null> {
  if (!isId(id)) return null;
  return transact("decisions", async (tx) => {
    const [token] = await selectTokens(tx, and(eq(tokens.id, id), managedBy(person)));
    if (!token) return null;
    if ((await endTokens(tx, eq(tokens.id, id))).length === 0) return token;
    const detail = { name: token.name, project: token.project ?? undefined, person: token.person?.name };
    await recordAudit(tx, { action: "token.revoked", actor: person, subject: id, detail });
    return token;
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
