import { database } from "@/db/database";
import { CHANGED, onWake } from "@/db/wake";
import { onRevoked } from "./revocation";
import { CLOSING } from "./wait";

/** A busy agent changes something many times a second, and each change costs the phone a render. */
const MIN_GAP_MS = 700;
const PING_MS = 5000;

/**
 * Server-sent events that say only that something changed; the screen then reads its state again. A `ping` comes at
 * once and then every 5 seconds, so that a client can tell when a proxy is holding the stream back.
 */
export function changeStream(stillAllowed: () => Promise<boolean>): Response {
  const encoder = new TextEncoder();
  let stop = () => {};
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      const send = (event: string) => controller.enqueue(encoder.encode(`event: ${event}\ndata: ${Date.now()}\n\n`));
      const end = () => {
        stop();
        controller.close();
      };
      let open = true;
      let lastSent = 0;
      let due: NodeJS.Timeout | undefined;
      const changed = () => {
        due ??= setTimeout(
          () => {
            due = undefined;
            lastSent = Date.now();
            send("change");
          },
          Math.max(20, lastSent + MIN_GAP_MS - Date.now()),
        );
      };
      const pings = setInterval(async () => {
        const allowed = await stillAllowed().catch(() => false);
        if (open && allowed) send("ping");
        else if (open) end();
        // Nothing tells this process of other servers' changes, so there may be one.
        if (open && database().hears?.() === false) changed();
      }, PING_MS);
      const listeners = [onWake(CHANGED, changed), onWake(CLOSING, end), onRevoked(end)];
      stop = () => {
        open = false;
        clearInterval(pings);
        clearTimeout(due);
        for (const leave of listeners) leave();
      };
      controller.enqueue(encoder.encode("retry: 2000\n\n"));
      send("ping");
    },
    cancel: () => stop(),
  });
  return new Response(body, {
    headers: {
      "content-type": "text/event-stream",
      "cache-control": "no-cache, no-transform",
      "x-accel-buffering": "no",
    },
  });
}
