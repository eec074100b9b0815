import { createHash } from "node:crypto";

/** How a PKCS #8 RSA key begins. */
const START = Buffer.from("30820276020100300d06092a864886f70d0101010500", "hex");

/** Base64 that looks like a private key's body. It is the same each time, since some real keys escape a pattern. */
export function exampleKey(bytes: number): string {
  const rest = createHash("shake256", { outputLength: bytes - START.length })
    .update("example")
    .digest();
  return Buffer.concat([START, rest]).toString("base64");
}
