import { createHmac } from "node:crypto";
import type { Channel } from "./channel";

/** As Standard Webhooks specifies it. */
function signature(secret: string, signed: string): string {
  const key = Buffer.from(secret.slice("whsec_".length), "base64");
  return `v1,${createHmac("sha256", key).update(signed).digest("base64")}`;
}

export const webhook: Channel<"webhook"> = {
  label: "Webhook",
  // Each notice is listed in the body, which should stay small.
  capacity: 20,
  write({ clock }, { url, secret }, { id, type, at, title, body: text, url: link, waiting, items }) {
    const data = { title, body: text, url: link, waiting, items };
    const body = JSON.stringify({ type, timestamp: at.toISOString(), data });
    const seconds = String(Math.floor(clock.now() / 1000));
    const headers = {
      "webhook-id": id,
      "webhook-timestamp": seconds,
      "webhook-signature": signature(secret, `${id}.${seconds}.${body}`),
    };
    return { url, headers, body };
  },
  isGone: ({ status }) => status === 410,
};
