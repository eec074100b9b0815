import { createECDH } from "node:crypto";
import { sharedSecret } from "@/lib/server/shared-secret";

/** A token lasts 12 hours, and Apple asks for no more than one an hour. */
const REUSE_MS = 6 * 3_600_000;
const KEPT_TOKENS = 100;
const tokens = new Map<string, { header: string; madeAt: number }>();

function makeKeys(): string {
  const curve = createECDH("prime256v1");
  const publicKey = curve.generateKeys("base64url");
  // Node drops leading zeros, and the key must be 32 bytes.
  const privateKey = Buffer.from(curve.getPrivateKey("hex").padStart(64, "0"), "hex").toString("base64url");
  return `${publicKey}.${privateKey}`;
}

/** Made once and kept for good: every subscription is tied to them. */
export async function vapidKeys() {
  const [publicKey = "", privateKey = ""] = (await sharedSecret("vapid", makeKeys)).split(".");
  return { publicKey, privateKey };
}

/** Who is sending. It must be https or mailto, and Apple refuses localhost. */
function subjectFor(link: string): string {
  const { protocol, hostname, origin } = new URL(link);
  return protocol === "https:" && hostname !== "localhost" ? origin : "mailto:loopwatch@example.com";
}

export async function vapidHeader(endpoint: string, link: string): Promise<string> {
  const audience = new URL(endpoint).origin;
  const subject = subjectFor(link);
  const known = tokens.get(`${audience} ${subject}`);
  if (known && Date.now() - known.madeAt < REUSE_MS) return known.header;
  const { publicKey, privateKey } = await vapidKeys();
  const { getVapidHeaders } = await import("web-push");
  const header = getVapidHeaders(audience, subject, publicKey, privateKey, "aes128gcm").Authorization;
  if (tokens.size >= KEPT_TOKENS) tokens.clear();
  tokens.set(`${audience} ${subject}`, { header, madeAt: Date.now() });
  return header;
}
