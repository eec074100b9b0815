import { isUtf8 } from "node:buffer";
import { maskSecrets } from "../../text/secrets";
import { imageTypeOf, mediaTypeOf } from "./content";

const PIECE_CHARS = 256_000;
/** More than the longest private key takes. */
const KEY_CHARS = 16_000;

/** Null if it is no text. Latin-1 stands for any other single-byte encoding, since it gives every byte back. */
function encodingOf(bytes: Buffer): BufferEncoding | null {
  if (imageTypeOf(bytes) || mediaTypeOf(bytes) === "application/pdf") return null;
  if (bytes[0] === 0xff && bytes[1] === 0xfe && bytes.length % 2 === 0) return "utf16le";
  if (bytes.includes(0)) return null;
  return isUtf8(bytes) ? "utf8" : "latin1";
}

/** Where a piece can end without parting a secret from what gives it away: at a line that masks the same either way. */
function endOfPiece(text: string, start: number): number {
  for (let from = start + PIECE_CHARS; ; from += KEY_CHARS) {
    const end = text.indexOf("\n", from) + 1;
    if (end === 0) return text.length;
    const [before, after] = [text.slice(end - KEY_CHARS, end), text.slice(end, end + KEY_CHARS)];
    if (maskSecrets(before) + maskSecrets(after) === maskSecrets(before + after)) return end;
    from = end;
  }
}

/** The bytes with a text's secrets masked, a piece at a time so that a server can do other work in between. */
export function* maskedPieces(bytes: Buffer): Generator<Buffer> {
  const encoding = encodingOf(bytes);
  if (!encoding) return yield bytes;
  const text = bytes.toString(encoding);
  for (let start = 0; start < text.length; ) {
    const end = endOfPiece(text, start);
    yield Buffer.from(maskSecrets(text.slice(start, end)), encoding);
    start = end;
  }
}

/** The same at once. Anything but a text stays as it is. */
export function maskAttachment(bytes: Buffer): Buffer {
  const encoding = encodingOf(bytes);
  return encoding ? Buffer.from(maskSecrets(bytes.toString(encoding)), encoding) : bytes;
}
