import type { Context } from "@/lib/server/context/context";
import { onRevoked } from "@/lib/server/live/revocation";

const TYPES = { csv: "text/csv", jsonl: "application/x-ndjson", md: "text/markdown" };

/** Sends a file a piece at a time, as the reader takes it. One that cannot be finished breaks off, so it never looks whole. */
export async function download(ctx: Context, name: string, kind: keyof typeof TYPES, pieces: AsyncGenerator<string>) {
  // Before the reply begins, so that an outage is still a 503.
  const first = await pieces.next();
  let revoked = false;
  const stopWatching = onRevoked(ctx, () => {
    revoked = true;
  });
  const body = new ReadableStream<Uint8Array>({
    start: (controller) => controller.enqueue(Buffer.from(first.value ?? "")),
    async pull(controller) {
      try {
        if (revoked) throw new Error("The token or sign-in was revoked, or its roles changed, during the download.");
        const { value, done } = await pieces.next();
        if (!done) return controller.enqueue(Buffer.from(value));
        controller.close();
        stopWatching();
      } catch (error) {
        stopWatching();
        throw error;
      }
    },
    cancel: stopWatching,
  });
  const file = `loopwatch-${name.replace(/[^\w-]+/g, "-").slice(0, 80)}.${kind}`;
  const headers = {
    "content-type": `${TYPES[kind]}; charset=utf-8`,
    "content-disposition": `attachment; filename="${file}"`,
  };
  return new Response(body, { headers });
}
