import { setTimeout as sleep } from "node:timers/promises";
import { and, eq, isNull, lt } from "drizzle-orm";
import { decode, encode } from "next-auth/jwt";
import { z } from "zod";
import { keyedWrites } from "@/db/schema/writes";
import { IDEMPOTENCY_HEADER, idempotencyKey } from "@/lib/protocol/fields";
import type { Operation } from "@/lib/protocol/operations/operation";
import type { Context, ServerContext } from "@/lib/server/context/context";
import type { Incoming } from "@/lib/server/platform/incoming";
import { sha256 } from "@/lib/text/hash";
import { canonicalJson } from "@/lib/values/json";
import { HttpError } from "../platform/problem";

const KEPT_MS = 24 * 3_600_000;
/** A write that has had no reply for this long lost its server process. Less than a browser waits for its repeat. */
const ABANDONED_MS = 15_000;
const POLL_MS = 100;

interface KeyedWrite {
  id: string;
  /** Encrypts the reply. It comes from the caller's key, which is never stored, so a backup cannot give a token away. */
  secret: string;
}

const keptReply = z.object({ status: z.number(), body: z.string() });

/** Another caller, address or body under the same key is another write. An agent's writes have keys of their own. */
export function keyedWriteOf(
  { caller }: Context,
  request: Incoming,
  operation: Operation,
  body: unknown,
): KeyedWrite | null {
  const key = request.headers.get(IDEMPOTENCY_HEADER);
  if (key === null || operation.method === "GET" || operation.rawBody || caller.kind === "agent") return null;
  // Ignored and not refused, as version 0.1.0 did with every key. A short one could be guessed, and the reply read back.
  if (!idempotencyKey.safeParse(key).success) return null;
  const who = caller.kind === "person" ? caller.id : null;
  const write = canonicalJson([who, key, operation.method, new URL(request.url).pathname, body ?? null]);
  return { id: sha256(`id ${write}`), secret: sha256(`secret ${write}`) };
}

/** False if the write is done, or under way elsewhere. */
async function claim(ctx: Context, id: string): Promise<boolean> {
  const startedAt = ctx.clock.date();
  const abandoned = lt(keyedWrites.startedAt, new Date(ctx.clock.now() - ABANDONED_MS));
  const claimed = await ctx.db
    .insert(keyedWrites)
    .values({ id, startedAt })
    .onConflictDoUpdate({
      target: keyedWrites.id,
      set: { startedAt },
      setWhere: and(isNull(keyedWrites.reply), abandoned),
    })
    .returning({ id: keyedWrites.id });
  return claimed.length > 0;
}

async function earlierReply(ctx: Context, { id, secret }: KeyedWrite): Promise<Response | null> {
  const [row] = await ctx.db.select().from(keyedWrites).where(eq(keyedWrites.id, id));
  if (!row?.reply) return null;
  const { status, body } = keptReply.parse(await decode({ token: row.reply, secret }));
  return new Response(body || null, { status, headers: { "content-type": "application/json" } });
}

/** Only a success is kept: after a refusal or a fault, a repeat is tried anew. */
async function settle(ctx: Context, { id, secret }: KeyedWrite, reply: Response | undefined): Promise<void> {
  if (!reply?.ok) {
    await ctx.db.delete(keyedWrites).where(and(eq(keyedWrites.id, id), isNull(keyedWrites.reply)));
    return;
  }
  const sealed = await encode({ token: { status: reply.status, body: await reply.clone().text() }, secret });
  await ctx.db.update(keyedWrites).set({ reply: sealed }).where(eq(keyedWrites.id, id));
}

/** Runs `handle`, unless this write has succeeded before: then its reply is given again. A repeat waits for the first. */
export async function writeOnce(ctx: Context, write: KeyedWrite, handle: () => Promise<Response>): Promise<Response> {
  for (let waited = 0; !(await claim(ctx, write.id)); waited += POLL_MS) {
    const earlier = await earlierReply(ctx, write);
    if (earlier) return earlier;
    if (waited > ABANDONED_MS) throw new HttpError(503, "busy", "This is still being saved. Try again shortly.");
    await sleep(POLL_MS);
  }
  let reply: Response | undefined;
  try {
    reply = await handle();
    return reply;
  } finally {
    // The write's own outcome is what the caller must hear.
    await settle(ctx, write, reply).catch((err: unknown) => ctx.log.warn({ err }, "A write's reply was not kept"));
  }
}

export async function sweepKeyedWrites(ctx: ServerContext): Promise<void> {
  await ctx.db.delete(keyedWrites).where(lt(keyedWrites.startedAt, new Date(ctx.clock.now() - KEPT_MS)));
}
