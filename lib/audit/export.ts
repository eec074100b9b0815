import { asc, gt } from "drizzle-orm";
import { auditEntries } from "@/db/schema/audit";
import { onRevoked } from "@/lib/live/revocation";
import { GENESIS } from "@/lib/protocol/audit-chain";
import { selectEntries } from "./read";
import { signHead } from "./sign";

const PAGE = 100;

/** Some readers take these characters for the end of a line, and JSON leaves them as they are. */
const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
const lineOf = (value: object) => `${JSON.stringify(value).replace(/[\u0085\u2028\u2029]/g, escaped)}\n`;

/**
 * Reads on until it has caught up, not to where the log ended at the start: a run that is deleted meanwhile takes
 * details with it, and the entry that accounts for them must be in the file.
 */
async function* pages(): AsyncGenerator<string, void> {
  let last = { seq: 0, hash: GENESIS };
  while (true) {
    const rows = await selectEntries(gt(auditEntries.seq, last.seq), asc(auditEntries.seq), PAGE);
    last = rows.at(-1)?.entry ?? last;
    const text = rows.map(({ entry }) => lineOf(entry)).join("");
    if (rows.length < PAGE) return yield text + lineOf({ head: await signHead(last.seq, last.hash) });
    yield text;
  }
}

/** The whole log, a page at a time as the reader takes it. One that is cut short has no head, so it never verifies. */
export async function exportAudit(): Promise<ReadableStream<Uint8Array>> {
  const source = pages();
  // Before the reply begins, so that an outage is still a 503.
  const first = await source.next();
  let stopWatching = () => {};
  return new ReadableStream({
    start(controller) {
      controller.enqueue(Buffer.from(first.value ?? ""));
      stopWatching = onRevoked(() => void source.return());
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
