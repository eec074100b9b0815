import { createPublicKey, verify } from "node:crypto";
import { z } from "zod";

/** An entry with one of these lists, under `erased`, the entries whose details went with the runs that it deleted. */
export const ERASING_ACTIONS = ["run.deleted", "project.pruned", "project.deleted"];

// Strict, since a field that no hash covers could say anything.
export const exportedEntry = z.strictObject({
  seq: z.int(),
  at: z.string(),
  action: z.string(),
  actor: z.string(),
  subject: z.string(),
  detail: z.unknown().optional(),
  detailDigest: z.string(),
  previous: z.string(),
  hash: z.string(),
});
export type ExportedEntry = z.infer<typeof exportedEntry>;

/** The numbers of the entries whose missing details this one accounts for. */
export function erasedBy({ action, detail }: ExportedEntry): number[] {
  if (!ERASING_ACTIONS.includes(action)) return [];
  return z.object({ erased: z.array(z.int()) }).safeParse(detail).data?.erased ?? [];
}

/** Stands in an export, once, where the first entry that its reader may not see was left out. */
export const ABRIDGED_ACTION = "export.abridged";

const hex = (bytes: number) => z.string().regex(new RegExp(`^[0-9a-f]{${bytes * 2}}$`));

/** The last line of an export. */
export const exportedHead = z.strictObject({
  head: z.strictObject({ entries: z.int(), hash: hex(32), at: z.string(), publicKey: hex(32), signature: hex(64) }),
});
export type Head = z.infer<typeof exportedHead>["head"];

/** Exports are verified against this for good, so it can never change. */
export function signedBytes({ entries, hash, at }: Pick<Head, "entries" | "hash" | "at">): Buffer {
  return Buffer.from(JSON.stringify(["loopwatch audit head", entries, hash, at]));
}

export function isSigned(head: Head): boolean {
  const x = Buffer.from(head.publicKey, "hex").toString("base64url");
  const key = createPublicKey({ key: { kty: "OKP", crv: "Ed25519", x }, format: "jwk" });
  return verify(null, signedBytes(head), key, Buffer.from(head.signature, "hex"));
}
