import { createReadStream } from "node:fs";
import { open } from "node:fs/promises";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { decoderFor } from "@/cli/decode";

/** The file is of a kind that cannot be imported. The message ends a sentence that names the file. */
export class NotImportable extends Error {}

const GZIP = "1f8b";
const OTHER_ARCHIVES: Record<string, string> = { "28b52ffd": "compressed with zstd", "504b0304": "a zip archive" };

async function firstBytes(path: string): Promise<string> {
  const file = await open(path);
  try {
    return (await file.read(Buffer.alloc(4), 0, 4, 0)).buffer.toString("hex");
  } finally {
    await file.close();
  }
}

/** A file's text in pieces, unzipped and decoded, with every kind of line ending as "\n". */
export async function* readText(path: string, onBytes?: (bytes: number) => void): AsyncGenerator<string> {
  const magic = await firstBytes(path);
  if (OTHER_ARCHIVES[magic]) throw new NotImportable(`it is ${OTHER_ARCHIVES[magic]}. Unpack it first`);
  const file = createReadStream(path);
  // A failure of either stream surfaces in the loop below.
  const input: Readable = magic.startsWith(GZIP) ? pipeline(file, createGunzip(), () => {}) : file;
  let decoder: ReturnType<typeof decoderFor> | undefined;
  let counted = 0;
  let afterReturn = false;
  for await (const chunk of input) {
    decoder ??= decoderFor(chunk);
    const text = decoder.decode(chunk, { stream: true });
    onBytes?.(file.bytesRead - counted);
    counted = file.bytesRead;
    yield (afterReturn && text.startsWith("\n") ? text.slice(1) : text).replace(/\r\n?/g, "\n");
    afterReturn = text.endsWith("\r");
  }
}
