import { and, eq, sql } from "drizzle-orm";
import { attachments } from "@/db/schema/attachments";
import { LOCKS } from "@/db/sql";
import { attachmentIdOf, mediaTypeOf } from "@/lib/core/attachments/content";
import { maskedPieces } from "@/lib/core/attachments/mask";
import type { StoredAttachment } from "@/lib/protocol/attachments";
import { LIMITS } from "@/lib/protocol/limits";
import type { Agent } from "@/lib/server/context/caller";
import { type Context, serverState, type Tx } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { readFile } from "@/lib/server/platform/body";
import { CHANGED } from "@/lib/server/platform/bus";
import type { Incoming } from "@/lib/server/platform/incoming";
import { HttpError } from "@/lib/server/platform/problem";
import { eachInTurns } from "@/lib/server/platform/scheduler";
import { maskSecrets } from "@/lib/text/secrets";
import { makeRoom } from "./quota";

/** What follows when an attachment arrives, in its transaction. Set once, by `createServer`. */
export const attachmentListeners = serverState(
  "attachment listeners",
  (): ((tx: Tx, id: string) => Promise<void>)[] => [],
);

/** Stores bytes that have been masked. Null if the project's quota has no room for them. */
export async function insertAttachment(
  tx: Tx<Agent>,
  { id, name, bytes }: { id: string; name: string; bytes: Buffer },
): Promise<StoredAttachment | null> {
  const { projectId } = tx.caller;
  // One at a time in a project, or two could each take the same room.
  await tx.db.execute(sql`select pg_advisory_xact_lock(${LOCKS.attachments}::int, hashtext(${projectId}::text))`);
  const sentAt = tx.clock.date();
  const [known] = await tx.db
    .update(attachments)
    .set({ sentAt })
    .where(and(eq(attachments.id, id), eq(attachments.projectId, projectId)))
    .returning({ id: attachments.id, type: attachments.type, size: attachments.size });
  if (known) return known;
  const stored = { id, type: mediaTypeOf(bytes), size: bytes.length };
  if (!(await makeRoom(tx, stored))) return null;
  await tx.db.insert(attachments).values({
    ...stored,
    projectId,
    name: maskSecrets(name),
    bytes: sql`decode(${bytes.toString("base64")}::text, 'base64')`,
    sentAt,
  });
  for (const listener of attachmentListeners(tx)) await listener(tx, id);
  tx.announce(CHANGED);
  return stored;
}

/** Masks and stores a file, in its token's turn among the slices of ingest. Throws if the quota has no room. */
export async function storeAttachment(ctx: Context<Agent>, name: string, sent: Buffer): Promise<StoredAttachment> {
  const pieces: Buffer[] = [];
  await eachInTurns(maskedPieces(sent), (piece) => pieces.push(piece));
  const file = { id: attachmentIdOf(sent), name, bytes: Buffer.concat(pieces) };
  const stored = await ctx.scheduler.runSlice(ctx.caller.tokenId, (onLockWait) =>
    transact(ctx, "ingest", (tx) => insertAttachment(tx, file), { onLockWait }),
  );
  if (stored) return stored;
  const mib = ctx.config.attachmentQuotaBytes / 1024 / 1024;
  throw new HttpError(
    413,
    "quota_exceeded",
    `This project's quota of ${mib} MiB for attachments is full (a quarter of it is kept for diffs and other text). Events are still stored. Delete old runs, set a retention period, or raise LOOPWATCH_ATTACHMENTS_MIB on the server.`,
  );
}

/** Admits a request whose body is the file, and stores it. */
export function receiveAttachment(ctx: Context<Agent>, request: Incoming, name = "attachment") {
  return ctx.scheduler.admit(ctx.caller.tokenId, async (admission) =>
    storeAttachment(ctx, name, await readFile(request, LIMITS.attachmentBytes, admission.holdBytes)),
  );
}
