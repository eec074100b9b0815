import { createECDH } from "node:crypto";
import { isIP } from "node:net";
import type { Context } from "@/lib/server/context/context";
import { serverState } from "@/lib/server/context/context";
import { sharedSecret } from "@/lib/server/settings/shared-secret";
import { isPublicHttps } from "./push-endpoint";

/** A token lasts 12 hours, and Apple asks for no more than one an hour. */
const REUSE_MS = 6 * 3_600_000;
const KEPT_TOKENS = 100;
const tokensOf = serverState("vapid tokens", () => new Map<string, { header: string; madeAt: number }>());

function makeKeys(): string {
  const curve = createECDH("prime256v1");
  const publicKey = curve.generateKeys("base64url");
  // Node drops leading zeros, and the key must be 32 bytes.
  const privateKey = Buffer.from(curve.getPrivateKey("hex").padStart(64, "0"), "hex").toString("base64url");
  return `${publicKey}.${privateKey}`;
}

/** Made once and kept for good: every subscription is tied to them. */
export async function vapidKeys(ctx: Context) {
  const [publicKey = "", privateKey = ""] = (await sharedSecret(ctx, "vapid", makeKeys)).split(".");
  return { publicKey, privateKey };
}

/** Endings that no public name has, besides those of a local network. */
const RESERVED_NAME = /\.(test|example|invalid|alt|onion|corp|private|intranet)\.?$/;

/** Who is sending. It must be https or mailto, and Apple answers `BadJwtToken` unless it names a public domain. */
export function subjectFor(link: string): string {
  const { hostname } = new URL(link);
  const isDomain = !isIP(hostname.replace(/^\[|\]$/g, "")) && !RESERVED_NAME.test(hostname);
  return isDomain && isPublicHttps(link) ? `https://${hostname}` : "mailto:loopwatch@example.com";
}

export async function vapidHeader(ctx: Context, endpoint: string, link: string): Promise<string> {
  const audience = new URL(endpoint).origin;
  const subject = subjectFor(link);
  const tokens = tokensOf(ctx);
  const known = tokens.get(`${audience} ${subject}`);
  if (known && ctx.clock.now() - known.madeAt < REUSE_MS) return known.header;
  const { publicKey, privateKey } = await vapidKeys(ctx);
  const { getVapidHeaders } = await import("web-push");
  const header = getVapidHeaders(audience, subject, publicKey, privateKey, "aes128gcm").Authorization;
  if (tokens.size >= KEPT_TOKENS) tokens.clear();
  tokens.set(`${audience} ${subject}`, { header, madeAt: ctx.clock.now() });
  return header;
}
