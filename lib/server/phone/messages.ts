import { z } from "zod";
import { type SavedAddress, savedAddress } from "@/lib/server/settings/public-url";

export const phoneRequest = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("status") }),
  z.object({ kind: z.literal("save"), address: savedAddress.nullable() }),
  z.object({ kind: z.literal("pair"), email: z.string().nullable() }),
]);
export type PhoneRequest = z.infer<typeof phoneRequest>;

export interface PhoneReplies {
  status: {
    localUrl: string;
    fixedUrl: string | null;
    saved: SavedAddress | null;
    people: { email: string; role: string }[];
  };
  save: Record<string, never>;
  /** Until there is an owner, the link sets one up, and there is no code. */
  pair: { url: string; code: string | null };
}
export type PhoneStatus = PhoneReplies["status"];
