import { and, isNull } from "drizzle-orm";
import { sessions, tokens } from "@/db/schema/access";
import { amongIds } from "@/db/sql";
import type { Context } from "@/lib/server/context/context";
import { HttpError } from "@/lib/server/platform/problem";
import { onRolesChanged } from "./access-changes";

/** Announce this, with the id of a token or a session, in the transaction that ends it. */
export const revokedTopic = (id: string) => `revoked:${id}`;

/** The id of the token or session that the caller came with. */
export const credentialOf = ({ caller }: Context) =>
  caller.kind === "agent" ? caller.tokenId : caller.kind === "person" ? caller.via.id : null;

async function revokedAmong({ db }: Context, ids: string[]): Promise<string[]> {
  const rows = await db
    .select({ id: tokens.id })
    .from(tokens)
    .where(and(amongIds(tokens.id, ids), isNull(tokens.revokedAt)))
    .unionAll(db.select({ id: sessions.id }).from(sessions).where(amongIds(sessions.id, ids)));
  const inForce = new Set(rows.map(({ id }) => id));
  return ids.filter((id) => !inForce.has(id));
}

/** Calls `listener` when the caller's token or session ends, or their roles change. Gives a function that unsubscribes. */
export function onRevoked(ctx: Context, listener: () => void): () => void {
  const id = credentialOf(ctx);
  const watch = { name: "revocations", topic: revokedTopic, poll: (ids: string[]) => revokedAmong(ctx, ids) };
  const leave = id ? [ctx.bus.watch(watch, id, listener), onRolesChanged(ctx, listener)] : [];
  return () => {
    for (const stop of leave.splice(0)) stop();
  };
}

export async function refuseIfRevoked(ctx: Context): Promise<void> {
  const id = credentialOf(ctx);
  if (!id || (await revokedAmong(ctx, [id])).length === 0) return;
  throw new HttpError(401, "unauthorized", "This token or sign-in was revoked during the wait. Use a current one.");
}
