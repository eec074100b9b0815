import type { AttachmentSpool } from "@/lib/sdk/attachment-spool";
import type { Connection } from "@/lib/sdk/config";
import { backoffMs, sleep } from "@/lib/sdk/retry";
import { upload } from "@/lib/sdk/upload";
import { faultFiles } from "../state/files";

/** A file may keep failing on its way while the server answers. A later hook starts another drainer. */
const MOST_FAILURES = 20;

/** Sends the attachments that wait. True once none does. */
export async function sendAttachments(connection: Connection, spool: AttachmentSpool, signal: AbortSignal) {
  const onDropped = (message: string) => faultFiles().set("fault", { at: Date.now(), message });
  for (let failures = 0; spool.hasWaiting; ) {
    const delivery = await upload(connection, spool, { signal, onDropped });
    if (delivery.kind === "refused" || signal.aborted || failures === MOST_FAILURES) return false;
    if (delivery.kind === "sent") failures = 0;
    else await sleep(backoffMs(failures++, delivery), signal);
  }
  return true;
}
