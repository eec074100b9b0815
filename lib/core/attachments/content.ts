import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";

export const TEXT_TYPE = "text/plain";

/** The only types that are shown. An SVG is not among them, since it can hold a script. */
const IMAGES: [type: string, matches: (start: string) => boolean][] = [
  ["image/png", (start) => start.startsWith("\x89PNG\r\n\x1a\n")],
  ["image/jpeg", (start) => start.startsWith("\xff\xd8\xff")],
  ["image/gif", (start) => start.startsWith("GIF87a") || start.startsWith("GIF89a")],
  ["image/webp", (start) => start.startsWith("RIFF") && start.startsWith("WEBP", 8)],
];

export function imageTypeOf(bytes: Buffer): string | undefined {
  const start = bytes.toString("latin1", 0, 12);
  return IMAGES.find(([, matches]) => matches(start))?.[0];
}

/** By the bytes alone: a name or a header is whatever the sender says. */
export function mediaTypeOf(bytes: Buffer): string {
  if (bytes.toString("latin1", 0, 5) === "%PDF-") return "application/pdf";
  return imageTypeOf(bytes) ?? (!bytes.includes(0) && isUtf8(bytes) ? TEXT_TYPE : "application/octet-stream");
}

/** A sender can work it out, and so name an attachment that the server does not have yet. */
export const attachmentIdOf = (bytes: Uint8Array) => createHash("sha256").update(bytes).digest("hex");

export const isAttachmentId = (value: unknown): value is string =>
  typeof value === "string" && /^[0-9a-f]{64}$/.test(value);
