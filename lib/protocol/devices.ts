import { z } from "zod";
import { timestamp } from "./fields";

export const PAIRING_MINUTES = 10;

/** A signed-in browser. */
export const device = z.object({
  id: z.string(),
  /** As the browser describes itself, such as "Safari on iPhone". */
  name: z.string(),
  person: z.object({ id: z.string(), name: z.string() }),
  /** The one that is asking. */
  current: z.boolean(),
  createdAt: timestamp,
  lastSeenAt: timestamp,
});
export type Device = z.infer<typeof device>;

/** The link and the code each sign in one browser. */
export const pairing = z.object({ id: z.string(), url: z.string(), code: z.string(), expiresAt: timestamp });
export type Pairing = z.infer<typeof pairing>;

export interface PairingState {
  id: string;
  linkUsed: boolean;
  codeUsed: boolean;
  expired: boolean;
}
