import { label } from "@/lib/protocol/access";
import { cleanText } from "@/lib/values/json";
import type { VerifiedProfile } from "../identities";

/** The address and its proof must come in one set of claims, or the proof could be of another address. */
export function verifiedProfile(claims: Record<string, unknown>): VerifiedProfile | null {
  // Some providers send a string. Microsoft Entra has a claim of its own.
  const verified = claims.email_verified ?? claims.xms_edov;
  if (typeof claims.email !== "string" || !claims.email || (verified !== true && verified !== "true")) return null;
  // Not `toLowerCase` on the whole, which turns the Kelvin sign into a "k", and so one mailbox into another.
  const email = cleanText(claims.email).replace(/[^\u212a]+/g, (part) => part.toLowerCase());
  return { email, name: cleanText(label.safeParse(claims.name).data ?? email) };
}
