import { LIMITS } from "@/lib/protocol/limits";
import { head } from "@/lib/text/format";
import { sha256 } from "@/lib/text/hash";
import { cleanText } from "@/lib/values/json";

/** A sender of traces cannot shorten a name and try again, so a long one is cut, with a digest that keeps it apart. */
export function fitName(name: string): string {
  const clean = cleanText(name);
  if (clean.length <= LIMITS.nameChars) return clean;
  return `${head(clean, LIMITS.nameChars - 13)}…${sha256(clean).slice(0, 12)}`;
}

/** Every event's id starts with this, so that a trace's events can be found in a run. */
export const idPrefixOf = (trace: string) => `${trace || "log"}:`;
