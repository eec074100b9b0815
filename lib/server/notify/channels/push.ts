import type { Channel } from "./channel";
import { isPublicHttps, isTrusted, notPublic, publicLookup } from "./push-endpoint";
import { vapidHeader } from "./push-vapid";
import { fieldIn, lineIn } from "./reason";

/** As many ids as fit beside the longest text. */
const MAX_NAMED = 8;

export const push: Channel<"push"> = {
  label: "Web Push",
  capacity: 200,
  async write(ctx, { url, keys }, { title, body, url: navigate, tag, waiting, urgent, keepSeconds, items }) {
    const trusted = isTrusted(ctx.config, url);
    if (!trusted && !isPublicHttps(url)) throw notPublic();
    const requests = items.flatMap(({ requestId }) => requestId ?? []);
    // The app closes a notification once all of these are closed, so it must be about nothing else.
    const data = requests.length === items.length && requests.length <= MAX_NAMED ? { requests } : undefined;
    // Safari shows this format by itself, and other browsers hand it to the service worker. Sources differ on
    // where the badge goes, so it stands in both places.
    const notification = { title, body, navigate, tag, data, app_badge: waiting };
    const payload = JSON.stringify({ web_push: 8030, notification, app_badge: waiting });
    const { encrypt } = await import("web-push");
    return {
      url,
      lookup: trusted ? undefined : publicLookup,
      body: encrypt(keys.p256dh, keys.auth, payload, "aes128gcm").cipherText,
      headers: {
        authorization: await vapidHeader(ctx, url, navigate),
        "content-type": "application/octet-stream",
        "content-encoding": "aes128gcm",
        ttl: String(keepSeconds),
        urgency: urgent ? "high" : "normal",
        // A retry then replaces its first attempt, if that still waits for the device.
        topic: tag,
      },
    };
  },
  isGone: ({ status, body }) => status === 404 || status === 410 || body.includes("VapidPkHashMismatch"),
  // Apple gives a `reason`, Mozilla a `message`, and Google a line of text.
  reasonIn: (reply) => fieldIn(reply, "reason", "message") ?? lineIn(reply),
};
