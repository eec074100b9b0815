import { asc, gt } from "drizzle-orm";
import { auditEntries } from "@/db/schema/audit";
import { GENESIS } from "@/lib/protocol/audit-chain";
import { asServer, type Context } from "@/lib/server/context/context";
import { onRevoked } from "@/lib/server/live/revocation";
import { AbridgedChain } from "./abridge";
import { selectEntries } from "./entries";
import { entryFilter } from "./entry-filter";
import { signHead } from "./sign";

const PAGE = 100;

/** Some readers take these characters for the end of a line, and JSON leaves them as they are. */
const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
const lineOf = (value: object) => `${JSON.stringify(value).replace(/[\u0085\u2028\u2029]/g, escaped)}\n`;

/**
 * Reads on until it has caught up, not to where the log ended at the start: a run that is deleted meanwhile takes
 * details with it, and the entry that accounts for them must be in the file.
 */
async function* pages(ctx: Context): AsyncGenerator<string, void> {
  const filter = await entryFilter(ctx);
  const abridged = new AbridgedChain();
  let last = { seq: 0, hash: GENESIS };
  while (true) {
    const rows = await selectEntries(asServer(ctx), gt(auditEntries.seq, last.seq), asc(auditEntries.seq), PAGE);
    last = rows.at(-1)?.entry ?? last;
    const visible = filter && new Set(await filter(rows));
    const entries = rows.flatMap((row) => (visible ? abridged.next(row.entry, visible.has(row)) : row.entry));
    const text = entries.map(lineOf).join("");
    if (rows.length < PAGE) {
      const { seq, hash } = filter ? abridged.head : last;
      return yield text + lineOf({ head: await signHead(ctx, seq, hash) });
    }
    if (text) yield text;
  }
}

/** All that the caller may read, a page at a time as the reader takes it. One that is cut short has no head, so it never verifies. */
export async function exportAudit(ctx: Context): Promise<ReadableStream<Uint8Array>> {
  const source = pages(ctx);
  // Before the reply begins, so that an outage is still a 503.
  const first = await source.next();
  let stopWatching = () => {};
  return new ReadableStream({
    start(controller) {
      controller.enqueue(Buffer.from(first.value ?? ""));
      stopWatching = onRevoked(ctx, () => void source.return());
    },
    async pull(controller) {
      const { value } = await source.next().catch((error: unknown) => {
        stopWatching();
        throw error;
      });
      if (value) return controller.enqueue(Buffer.from(value));
      stopWatching();
      controller.close();
    },
    cancel: () => stopWatching(),
  });
}
