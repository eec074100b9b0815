import { pipeline } from "node:stream";
import { DecodeStream, decodeBuffer } from "encoding-sniffer";

/**
 * Six bytes hold a byte order mark, or `<?x` in UTF-16. With more, the library would obey a `<meta charset>` inside
 * the data, and a stream would hold back its first lines.
 */
const OPTIONS = { defaultEncoding: "utf-8", maxBytes: 6 };

/** UTF-8, or the UTF-16 that PowerShell's redirection writes. The byte order mark is dropped. */
export const decodeText = (bytes: Buffer): string => decodeBuffer(bytes, OPTIONS);

/** As `decodeText`, piece by piece. A failure of the source is thrown to whoever iterates. */
export const decodeStream = (bytes: AsyncIterable<Uint8Array>): AsyncIterable<string> =>
  pipeline(bytes, new DecodeStream(OPTIONS), () => {});

/** To add to the message about a text that does not parse. Without its mark, UTF-16 reads as UTF-8 that is half NULs. */
export const encodingHint = (text: string) =>
  text.includes("\0") ? "it has NUL characters: save it as UTF-8, or as UTF-16 with a byte order mark" : null;
