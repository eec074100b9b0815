import { TextDecoder } from "node:util";

/** UTF-8, or the UTF-16 that PowerShell's redirection writes. It drops a byte order mark. */
export function decoderFor([first, second]: Uint8Array): TextDecoder {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return new TextDecoder("utf-16le");
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return new TextDecoder("utf-16be");
  return new TextDecoder("utf-8");
}
