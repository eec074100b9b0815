import { AsyncLocalStorage } from "node:async_hooks";
import { and, isNull } from "drizzle-orm";
import { db } from "@/db/database";
import { sessions, tokens } from "@/db/schema/access";
import { amongIds } from "@/db/sql";
import type { Caller } from "@/lib/access/caller";
import { Refusal } from "@/lib/http/problem";
import { onChange, type Watch } from "./watch";

// The id of the token or session behind the request in hand, so that no wait can forget to watch it.
const shared = globalThis as { loopwatchCredential?: AsyncLocalStorage<string> };
shared.loopwatchCredential ??= new AsyncLocalStorage();
const credential = shared.loopwatchCredential;

/** Announce this, with the id of a token or a session, in the transaction that ends it. */
export const revokedTopic = (id: string) => `revoked:${id}`;

async function revokedAmong(ids: string[]): Promise<string[]> {
  const rows = await db()
    .select({ id: tokens.id })
    .from(tokens)
    .where(and(amongIds(tokens.id, ids), isNull(tokens.revokedAt)))
    .unionAll(db().select({ id: sessions.id }).from(sessions).where(amongIds(sessions.id, ids)));
  const inForce = new Set(rows.map(({ id }) => id));
  return ids.filter((id) => !inForce.has(id));
}

const watch: Watch = { name: "revocations", topic: revokedTopic, poll: revokedAmong };

/** Runs a handler, so that whatever it leaves open ends with the caller's token or session. */
export function onBehalfOf<T>(caller: Caller | null, handle: () => T): T {
  if (!caller) return handle();
  return credential.run(caller.kind === "agent" ? caller.tokenId : caller.via.id, handle);
}

/** Calls `listener` when the current caller's token or session ends. Gives a function that stops this. */
export function onRevoked(listener: () => void): () => void {
  const id = credential.getStore();
  return id ? onChange(watch, id, listener) : () => {};
}

export async function refuseIfRevoked(): Promise<void> {
  const id = credential.getStore();
  if (!id || (await revokedAmong([id])).length === 0) return;
  throw new Refusal(401, "unauthorized", "This token or sign-in was revoked during the wait. Use a current one.");
}
