import { randomBytes } from "node:crypto";
import { and, eq, isNull, or, type SQL } from "drizzle-orm";
import { alias } from "drizzle-orm/pg-core";
import { people, projects, sessions, tokens } from "@/db/schema/access";
import { amongIds, isId } from "@/db/sql";
import type { TokenSummary } from "@/lib/protocol/access";
import { recordAudit } from "@/lib/server/audit/record";
import type { Context, Tx } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { transact } from "@/lib/server/context/transact";
import { credentialOf, refuseIfRevoked, revokedTopic } from "@/lib/server/live/revocation";
import { requireNewOwner } from "@/lib/server/owners/choices";
import { CHANGED } from "@/lib/server/platform/bus";
import { HttpError } from "@/lib/server/platform/problem";
import { followOwner } from "@/lib/server/requests/follow-owner";
import { reassignOpenRuns } from "@/lib/server/runs/log/assign-owners";
import { sha256 } from "@/lib/text/hash";
import type { Person } from "../context/caller";

type Holder = { projectId: string; madeBy?: string; ownerId?: string | null } | { personId: string };

/** Stores a token's hash, and gives the token. It is random and long, so a fast hash is enough. */
export async function storeToken(ctx: Context, holder: Holder, name: string, given?: string) {
  const token = given ?? `${"projectId" in holder ? "lwa" : "lwp"}_${randomBytes(32).toString("base64url")}`;
  const [row] = await ctx.db
    .insert(tokens)
    .values({ ...holder, name, hash: sha256(token), createdAt: ctx.clock.sql() })
    .returning({ id: tokens.id });
  if (!row) throw new Error("The token was not stored.");
  return { id: row.id, token };
}

export function createAgentToken(ctx: Context<Person>, project: string, name: string, ownerId: string | null = null) {
  return transact(ctx, "main", async (tx) => {
    const [found] = await tx.db
      .select()
      .from(projects)
      .where(and(projectInScope(tx, projects.id), eq(projects.name, project)));
    if (!found) return null;
    if (found.demo)
      throw new HttpError(
        422,
        "demo_project",
        "The demo is made up, and is erased with all that it holds. Choose a project of your own.",
      );
    const owner = await requireNewOwner(tx, found.id, ownerId);
    const made = await storeToken(tx, { projectId: found.id, ownerId }, name);
    tx.announce(CHANGED);
    recordAudit(tx, {
      action: "token.created",
      actor: tx.caller,
      subject: made.id,
      detail: { name, project, owner: owner?.name },
    });
    return made;
  });
}

export function createPersonalToken(ctx: Context<Person>, name: string) {
  return transact(ctx, "main", async (tx) => {
    const made = await storeToken(tx, { personId: tx.caller.id }, name);
    tx.announce(CHANGED);
    recordAudit(tx, { action: "token.created", actor: tx.caller, subject: made.id, detail: { name } });
    return made;
  });
}

/** An owner sees and revokes every token, anyone else only their own. */
const managedBy = (person: Person) => (person.role === "owner" ? undefined : eq(tokens.personId, person.id));

const owners = alias(people, "owner");

async function selectTokens(ctx: Context, which: SQL | undefined): Promise<TokenSummary[]> {
  const { id, name, createdAt, lastUsedAt } = tokens;
  const rows = await ctx.db
    .select({
      id,
      name,
      project: projects.name,
      person: { id: people.id, name: people.name },
      owner: { id: owners.id, name: owners.name },
      createdAt,
      lastUsedAt,
    })
    .from(tokens)
    .leftJoin(projects, eq(projects.id, tokens.projectId))
    .leftJoin(people, eq(people.id, tokens.personId))
    .leftJoin(owners, eq(owners.id, tokens.ownerId))
    .where(and(or(isNull(tokens.projectId), projectInScope(ctx, tokens.projectId)), which))
    .orderBy(createdAt, id);
  return rows.map((row) => ({
    ...row,
    createdAt: row.createdAt.toISOString(),
    lastUsedAt: row.lastUsedAt?.toISOString() ?? null,
  }));
}

export const listTokens = (ctx: Context<Person>) =>
  selectTokens(ctx, and(managedBy(ctx.caller), isNull(tokens.revokedAt)));

/** Gives an agent token, with its open runs, to a person or to nobody. Null if no such token is in force. */
export async function giveToken(
  ctx: Context<Person>,
  id: string,
  ownerId: string | null,
): Promise<TokenSummary | null> {
  if (!isId(id)) return null;
  const which = and(eq(tokens.id, id), isNull(tokens.revokedAt));
  return transact(ctx, "main", async (tx) => {
    const [locked] = await tx.db.select({ projectId: tokens.projectId }).from(tokens).where(which).for("no key update");
    const [token] = await selectTokens(tx, which);
    if (!locked || !token) return null;
    const { projectId } = locked;
    if (!projectId) {
      throw new HttpError(
        422,
        "personal_token",
        "A personal token acts as its person, and cannot be given to another.",
      );
    }
    if (ownerId === (token.owner?.id ?? null)) return token;
    const owner = await requireNewOwner(tx, projectId, ownerId);
    await tx.db.update(tokens).set({ ownerId }).where(which);
    await followOwner(tx, await reassignOpenRuns(tx, projectId, { tokenId: id }));
    tx.announce(CHANGED);
    const detail = { name: token.name, project: token.project, before: token.owner?.name, after: owner?.name };
    recordAudit(tx, { action: "token.assigned", actor: tx.caller, subject: id, detail });
    return { ...token, owner };
  });
}

/** Revokes these tokens and ends what they have open. Gives the ids of those that were still in force. */
export async function endTokens(tx: Tx, which: SQL | undefined): Promise<string[]> {
  const ended = await tx.db
    .update(tokens)
    .set({ revokedAt: tx.clock.date() })
    .where(and(which, isNull(tokens.revokedAt)))
    .returning({ id: tokens.id });
  await endTokensMadeBy(
    tx,
    ended.map(({ id }) => id),
  );
  tx.announce(CHANGED, ...ended.map(({ id }) => revokedTopic(id)));
  return ended.map(({ id }) => id);
}

/** Null if there is no such token for this person. Revoking one again changes nothing. */
export async function revokeToken(ctx: Context<Person>, id: string): Promise<TokenSummary | null> {
  if (!isId(id)) return null;
  return transact(ctx, "decisions", async (tx) => {
    const [token] = await selectTokens(tx, and(eq(tokens.id, id), managedBy(tx.caller)));
    if (!token) return null;
    if ((await endTokens(tx, eq(tokens.id, id))).length === 0) return token;
    const detail = { name: token.name, project: token.project ?? undefined, person: token.person?.name };
    recordAudit(tx, { action: "token.revoked", actor: tx.caller, subject: id, detail });
    return token;
  });
}

/** Revokes what these tokens or sessions have been given by `POST /demo`. */
export async function endTokensMadeBy(tx: Tx, ids: string[]): Promise<void> {
  if (ids.length > 0) await endTokens(tx, amongIds(tokens.madeBy, ids));
}

/**
 * The id of the token or session that a new token must end with, locked so that its revocation sees the new one. For a
 * caller whose own token was made that way, it is the one that made that.
 */
export async function lockCredential(tx: Tx): Promise<string | undefined> {
  const id = credentialOf(tx);
  if (!id) return undefined;
  const [own] = await tx.db.select({ madeBy: tokens.madeBy }).from(tokens).where(eq(tokens.id, id));
  const maker = own?.madeBy ?? id;
  await tx.db.select({ id: tokens.id }).from(tokens).where(eq(tokens.id, maker)).for("share");
  await tx.db.select({ id: sessions.id }).from(sessions).where(eq(sessions.id, maker)).for("key share");
  await refuseIfRevoked(tx);
  return maker;
}
