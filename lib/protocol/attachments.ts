import { z } from "zod";

export const storedAttachment = z.object({
  /** The SHA-256, in hex, of the bytes that were sent. */
  id: z.string(),
  type: z.string(),
  size: z.number(),
});
export type StoredAttachment = z.infer<typeof storedAttachment>;
