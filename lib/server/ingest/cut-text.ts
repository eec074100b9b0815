import { LIMITS } from "@/lib/protocol/limits";

const MARKER_BYTES = 64;
const KEPT_BYTES = (LIMITS.textBytes - MARKER_BYTES) / 2;

/** Keeps the head and the tail of a long text, since a command's first and last lines say the most. */
export function cutText(text: string): string {
  if (text.length * 3 <= LIMITS.textBytes || Buffer.byteLength(text) <= LIMITS.textBytes) return text;
  const bytes = Buffer.from(text);
  const insideCharacter = (index: number) => ((bytes[index] ?? 0) & 0xc0) === 0x80;
  let headEnd = KEPT_BYTES;
  let tailStart = bytes.length - KEPT_BYTES;
  while (insideCharacter(headEnd)) headEnd -= 1;
  while (insideCharacter(tailStart)) tailStart += 1;
  const marker = `\n[… ${(tailStart - headEnd).toLocaleString("en-US")} bytes cut …]\n`;
  return bytes.toString("utf8", 0, headEnd) + marker + bytes.toString("utf8", tailStart);
}

/** JSON made of many short texts can be as large as one long text. Past a few times the limit it is cut as one. */
export function cutJson(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  const text = JSON.stringify(value);
  return text.length > 4 * LIMITS.textBytes ? cutText(text) : value;
}
