// An open stream or wait keeps the roles that its caller had when it began. This tells it when they no longer hold.
import { eq } from "drizzle-orm";
import { people } from "@/db/schema/access";
import type { Context, Tx } from "@/lib/server/context/context";
import { type Roles, readRoles } from "@/lib/server/context/project-roles";
import { sha256 } from "@/lib/text/hash";

/** Changes whenever one of the person's roles does. */
function rolesKey({ id, role, projectRoles }: Roles & { id: string }): string {
  const others = Object.entries(projectRoles).filter(([, there]) => there.role !== role);
  return sha256([id, role, ...others.map(([project, there]) => `${project}=${there.role}`).sort()].join()).slice(0, 32);
}

const outdatedTopic = (key: string) => `roles:${key}`;

async function outdatedAmong(ctx: Context, keys: string[]): Promise<string[]> {
  const current = new Set((await readRoles(ctx)).map(rolesKey));
  return keys.filter((key) => !current.has(key));
}

/** Makes a change, and then tells what is open for each person whose roles it changed. */
export async function changingRoles<T>(tx: Tx, change: () => Promise<T>): Promise<T> {
  const before = (await readRoles(tx)).map(rolesKey);
  const result = await change();
  tx.announce(...(await outdatedAmong(tx, before)).map(outdatedTopic));
  return result;
}

/** Calls `listener` when the caller's roles change. Gives a function that unsubscribes. */
export function onRolesChanged(ctx: Context, listener: () => void): () => void {
  if (ctx.caller.kind !== "person") return () => {};
  const watch = { name: "roles", topic: outdatedTopic, poll: (keys: string[]) => outdatedAmong(ctx, keys) };
  return ctx.bus.watch(watch, rolesKey(ctx.caller), listener);
}

/** Brings the caller's roles up to date, in place. Says whether they had changed. */
export async function refreshRoles(ctx: Context): Promise<boolean> {
  const { caller } = ctx;
  if (caller.kind !== "person") return false;
  const [current] = await readRoles(ctx, eq(people.id, caller.id));
  if (!current || rolesKey(current) === rolesKey(caller)) return false;
  Object.assign(caller, current);
  return true;
}
