import { createPrivateKey, generateKeyPairSync, type KeyObject, sign } from "node:crypto";
import { type Head, signedBytes } from "@/lib/protocol/audit-export";
import type { Context } from "@/lib/server/context/context";
import { sharedSecret } from "@/lib/server/settings/shared-secret";

const newKey = () => generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }).toString();

const signingKey = async (ctx: Context) => createPrivateKey(await sharedSecret(ctx, "audit", newKey));

const publicHalf = (key: KeyObject) => Buffer.from(key.export({ format: "jwk" }).x ?? "", "base64url").toString("hex");

export const auditPublicKey = async (ctx: Context) => publicHalf(await signingKey(ctx));

export async function signHead(ctx: Context, entries: number, hash: string): Promise<Head> {
  const key = await signingKey(ctx);
  const claim = { entries, hash, at: ctx.clock.date().toISOString() };
  return { ...claim, publicKey: publicHalf(key), signature: sign(null, signedBytes(claim), key).toString("hex") };
}
