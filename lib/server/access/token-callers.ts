import { and, eq, isNull } from "drizzle-orm";
import { people, projects, tokens } from "@/db/schema/access";
import type { Agent, Person } from "@/lib/server/context/caller";
import { asServer, type Context, type ServerContext, serverState } from "@/lib/server/context/context";
import { projectRolesColumn } from "@/lib/server/context/project-roles";
import { HttpError } from "@/lib/server/platform/problem";
import { sha256 } from "@/lib/text/hash";

const LAST_USE_PRECISION_MS = 60_000;

/** By the token's hash. Never proof that it is in force: it may have ended on a server that this one does not hear. */
const knownAgents = serverState("known agents", () => new Map<string, { agent: Agent; usedAt: number }>());

export const unknownToken = () =>
  new HttpError(
    401,
    "unauthorized",
    "This token is unknown or was revoked. Send a current one as `Authorization: Bearer TOKEN`.",
  );

async function findToken(ctx: ServerContext, hash: string) {
  const [found] = await ctx.db
    .select({
      id: tokens.id,
      lastUsedAt: tokens.lastUsedAt,
      project: projects,
      person: people,
      projectRoles: projectRolesColumn,
    })
    .from(tokens)
    .leftJoin(projects, eq(projects.id, tokens.projectId))
    .leftJoin(people, eq(people.id, tokens.personId))
    .where(and(eq(tokens.hash, hash), isNull(tokens.revokedAt)));
  return found;
}

async function callerByHash(ctx: Context, hash: string): Promise<Agent | Person | null> {
  const found = await findToken(asServer(ctx), hash);
  knownAgents(ctx).delete(hash);
  if (!found) return null;
  let usedAt = found.lastUsedAt?.getTime() ?? 0;
  if (ctx.clock.now() - usedAt > LAST_USE_PRECISION_MS) {
    usedAt = ctx.clock.now();
    // A full disk must not lock people out of reading.
    await ctx.db
      .update(tokens)
      .set({ lastUsedAt: ctx.clock.date() })
      .where(eq(tokens.id, found.id))
      .catch(() => {});
  }
  const { project, person } = found;
  const { baseUrl } = ctx.caller;
  if (project) {
    const agent: Agent = { kind: "agent", tokenId: found.id, projectId: project.id, project: project.name, baseUrl };
    knownAgents(ctx).set(hash, { agent, usedAt });
    return agent;
  }
  if (!person) return null;
  const { id, name, email, role } = person;
  return {
    kind: "person",
    id,
    name,
    email,
    role,
    projectRoles: found.projectRoles,
    via: { kind: "token", id: found.id },
    baseUrl,
  };
}

export const callerByToken = (ctx: Context, token: string) => callerByHash(ctx, sha256(token));

/** The agent that this token stood for within the last minute, unconfirmed. */
export function rememberedAgent(ctx: Context, token: string): Agent | null {
  const hash = sha256(token);
  const known = knownAgents(ctx).get(hash);
  if (!known || ctx.clock.now() - known.usedAt > LAST_USE_PRECISION_MS) return null;
  return { ...known.agent, baseUrl: ctx.caller.baseUrl, unconfirmedHash: hash };
}

/**
 * Looks up an unconfirmed agent, and throws a 401 if its token has ended. After a restore the same token may be another
 * agent's: the caller is then changed in place, and this gives true.
 */
export async function confirmAgent(ctx: Context): Promise<boolean> {
  const { caller } = ctx;
  if (caller.kind !== "agent" || !caller.unconfirmedHash) return false;
  const current = await callerByHash(ctx, caller.unconfirmedHash);
  if (current?.kind !== "agent") throw unknownToken();
  const isAnother = current.tokenId !== caller.tokenId;
  Object.assign(caller, current, { unconfirmedHash: undefined });
  return isAnother;
}
