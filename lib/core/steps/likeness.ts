import { head } from "@/lib/text/format";
import { hash } from "./fingerprint";

const BUCKETS = 32;
const SAMPLED_CHARS = 8000;
const ALIKE = 0.6;

/** A MinHash of a text's pairs of words, one character for each bucket. A short text has none. */
export function sketchOf(text: string): string | undefined {
  const words = head(text, SAMPLED_CHARS).split(/[^\p{L}\p{N}]+/u);
  // In a short text one word may be all that matters.
  if (words.length < BUCKETS) return undefined;
  const pairs = words.map((word, at) => hash(`${words[at - 1]} ${word}`));
  const lowest = Array<number>(BUCKETS).fill(Infinity);
  for (const pair of pairs) {
    const bucket = (pair >>> 16) % BUCKETS;
    lowest[bucket] = Math.min(lowest[bucket] ?? pair, pair);
  }
  return lowest.map((value) => (value === Infinity ? "-" : (value % 35).toString(36))).join("");
}

/** Whether most of two texts is the same. */
export function isAlike(a: string, b: string): boolean {
  let [same, filled] = [0, 0];
  for (let at = 0; at < BUCKETS; at++) {
    if (a[at] === "-" && b[at] === "-") continue;
    filled += 1;
    if (a[at] === b[at]) same += 1;
  }
  return same >= filled * ALIKE;
}
