import type { IngestReply } from "@/lib/protocol/events";
import { AttachmentSpool } from "@/lib/sdk/attachment-spool";
import { SendOrder } from "@/lib/sdk/backlog";
import { Batcher } from "@/lib/sdk/batches";
import type { Connection } from "@/lib/sdk/config";
import { deliver } from "@/lib/sdk/deliver";
import { backoffMs, sleep } from "@/lib/sdk/retry";
import { Spool, spoolFolder } from "@/lib/sdk/spool";
import { relayFiles, runFiles } from "../state/files";
import { DrainerLock, RENEW_EVERY_MS } from "./lock";
import { sendAttachments } from "./send-attachments";

/** Without a reply for this long, the drainer ends. A later hook starts another. */
const PATIENCE_MS = 120_000;
const LOOK_EVERY_MS = 250;

/** Leaves each run's directives for its next hook, which may again not hear from the server in time. */
function relayDirectives({ runs, directives }: IngestReply): void {
  for (const { key } of runs) {
    const own = directives.filter(({ run }) => run === key);
    const harness = own.length > 0 && runFiles(key).get("harness");
    if (harness) relayFiles(key).set("heard", { since: harness.since, directives: own });
    else relayFiles(key).remove("heard");
  }
}

/** Sends all that waits, oldest first. True once nothing does. */
async function sendAll(connection: Connection, spool: Spool, signal: AbortSignal): Promise<boolean> {
  const batcher = new Batcher();
  let [repliedAt, failures] = [performance.now(), 0];
  const onReply = (reply: IngestReply) => {
    [repliedAt, failures] = [performance.now(), 0];
    relayDirectives(reply);
  };
  while (!signal.aborted && performance.now() - repliedAt < PATIENCE_MS) {
    const delivery = await deliver(connection, spool, { batcher, signal, onReply });
    if (delivery.kind === "refused") break;
    if (spool.list().length === 0) return true;
    await sleep(delivery.kind === "sent" ? LOOK_EVERY_MS : backoffMs(failures++, delivery), signal);
  }
  return false;
}

/** Sends the latest files, and each that is added, so that no receipt or directive waits for the backlog. */
async function sendNew(connection: Connection, spool: Spool, signal: AbortSignal): Promise<void> {
  const order = new SendOrder(spool);
  let seen = new Set<string>();
  while (!signal.aborted) {
    await sleep(LOOK_EVERY_MS, signal);
    const waiting = spool.list();
    const unseen = waiting.filter((name) => !seen.has(name));
    order.markNew(unseen);
    if (seen.size === 0) order.keepLatest();
    seen = new Set(waiting);
    if (unseen.length === 0 || signal.aborted) continue;
    const delivery = await deliver(connection, spool, {
      names: order.prepare().first,
      signal,
      onReply: relayDirectives,
    });
    if (delivery.kind !== "sent") order.keepLatest();
  }
}

/** Sends events and attachments side by side, so that no event waits for a large file. True once nothing waits. */
async function sendBoth(connection: Connection, spool: Spool, files: AttachmentSpool, signal: AbortSignal) {
  const uploading = sendAttachments(connection, files, signal);
  while (await sendAll(connection, spool, signal)) {
    const uploaded = await Promise.race([uploading, sleep(LOOK_EVERY_MS, signal)]);
    if (uploaded !== undefined) return uploaded;
  }
  return false;
}

/** Empties a spool, unless another drainer is at it, the server refuses, or it stays out of reach. */
export async function drain(connection: Connection): Promise<void> {
  const folder = spoolFolder(connection);
  const [spool, lock] = [new Spool(folder), new DrainerLock(folder)];
  const files = new AttachmentSpool(folder);
  // Looks again after releasing the lock, since a hook that saw it held has left its events to this process.
  for (let emptied = true; emptied && (spool.list().length > 0 || files.hasWaiting) && lock.take(); ) {
    const over = new AbortController();
    const renewing = setInterval(() => lock.renew() || over.abort(), RENEW_EVERY_MS);
    const sendingAll = sendBoth(connection, spool, files, over.signal).finally(() => over.abort());
    [emptied] = await Promise.all([sendingAll, sendNew(connection, spool, over.signal)]).finally(() => {
      over.abort();
      clearInterval(renewing);
      lock.release();
    });
  }
}
