import { eq } from "drizzle-orm";
import { rootCause } from "@/db/errors";
import { people } from "@/db/schema/access";
import { createSetupLink, hasPeople } from "@/lib/server/access/links";
import { createPairing } from "@/lib/server/access/pairing";
import { recordAudit } from "@/lib/server/audit/record";
import type { ServerContext } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { CHANGED } from "@/lib/server/platform/bus";
import { followPublicUrl, readSavedAddress, type SavedAddress, saveAddress } from "@/lib/server/settings/public-url";
import { answerRequests } from "./mailbox";
import { type PhoneReplies, type PhoneRequest, phoneRequest } from "./messages";

async function status(ctx: ServerContext): Promise<PhoneReplies["status"]> {
  return {
    localUrl: ctx.config.localUrl,
    fixedUrl: ctx.config.fixedPublicUrl,
    saved: await readSavedAddress(ctx),
    people: await ctx.db.select({ email: people.email, role: people.role }).from(people).orderBy(people.createdAt),
  };
}

async function save(ctx: ServerContext, address: SavedAddress | null): Promise<PhoneReplies["save"]> {
  await transact(ctx, "main", async (tx) => {
    const [before, after] = [(await readSavedAddress(tx))?.url ?? null, address?.url ?? null];
    await saveAddress(tx, address);
    if (before === after) return;
    recordAudit(tx, {
      action: "address.changed",
      actor: { kind: "server" },
      subject: "server",
      detail: { before, after },
    });
  });
  await followPublicUrl(ctx);
  ctx.bus.emit([CHANGED]);
  return {};
}

function pair(ctx: ServerContext, email: string | null): Promise<PhoneReplies["pair"]> {
  return transact(ctx, "main", async (tx) => {
    const { baseUrl } = tx.caller;
    if (!(await hasPeople(tx))) return { url: `${baseUrl}/setup/${await createSetupLink(tx)}`, code: null };
    const [person] = email ? await tx.db.select().from(people).where(eq(people.email, email)) : [];
    if (!person) throw new Error("The account to sign in was not found. Run the command again.");
    const { url, code } = await createPairing(tx, { personId: person.id }, baseUrl);
    recordAudit(tx, { action: "pairing.offered", actor: { kind: "server" }, subject: person.id, detail: { email } });
    return { url, code };
  });
}

function handle(ctx: ServerContext, request: PhoneRequest) {
  switch (request.kind) {
    case "status":
      return status(ctx);
    case "save":
      return save(ctx, request.address);
    case "pair":
      return pair(ctx, request.email);
  }
}

/** The server's side of `loopwatch phone`. */
export async function answerPhoneCommand(ctx: ServerContext): Promise<void> {
  await answerRequests(ctx.config.dataFolder, ctx.clock.now(), async (text) => {
    try {
      return JSON.stringify(await handle(ctx, phoneRequest.parse(JSON.parse(text))));
    } catch (error) {
      return JSON.stringify({ error: rootCause(error).message });
    }
  });
}

/** One sweep does both, so that a read cannot put back an address just replaced. */
export async function sweepPhone(ctx: ServerContext): Promise<void> {
  await followPublicUrl(ctx);
  await answerPhoneCommand(ctx);
}
