import { createPrivateKey, generateKeyPairSync, type KeyObject, sign } from "node:crypto";
import { type Head, signedBytes } from "@/lib/protocol/audit-export";
import { sharedSecret } from "@/lib/server/shared-secret";

const newKey = () => generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }).toString();

const signingKey = async () => createPrivateKey(await sharedSecret("audit", newKey));

const publicHalf = (key: KeyObject) => Buffer.from(key.export({ format: "jwk" }).x ?? "", "base64url").toString("hex");

export const auditPublicKey = async () => publicHalf(await signingKey());

export async function signHead(entries: number, hash: string): Promise<Head> {
  const key = await signingKey();
  const claim = { entries, hash, at: new Date().toISOString() };
  return { ...claim, publicKey: publicHalf(key), signature: sign(null, signedBytes(claim), key).toString("hex") };
}
