import { personByCookie } from "@/lib/server/access/sessions";
import type { Person } from "@/lib/server/context/caller";
import type { ServerContext } from "@/lib/server/context/context";
import { signIn } from "../api";

/** The context that a page has when the owner opens it. */
export async function ownerContext({ ctx, url }: { ctx: ServerContext; url: string }) {
  const { cookie } = await signIn(url);
  return { ...ctx, caller: (await personByCookie(ctx, new Headers({ cookie }))) as Person };
}
