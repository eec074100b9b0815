import { createHash } from "node:crypto";
import { LIMITS } from "@/lib/protocol/limits";
import { head } from "@/lib/text/format";

export const digest = (...parts: (string | number | undefined)[]) =>
  createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 12);

/** Short enough for a key or a name, and still distinct. */
export const fitName = (name: string) =>
  name.length <= LIMITS.nameChars ? name : `${head(name, LIMITS.nameChars - 13)}-${digest(name)}`;
