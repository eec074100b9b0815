import { createReadStream } from "node:fs";
import { open } from "node:fs/promises";
import { pipeline, type Readable, type Transform } from "node:stream";
import zlib from "node:zlib";
import { decodeStream } from "@/lib/text/decode";

/** The file is of a kind that cannot be imported. The message ends a sentence that names the file. */
export class NotImportable extends Error {}

const GZIP = "1f8b";
const ZSTD = "28b52ffd";
const ZIP = "504b0304";

function unpackerFor(magic: string): Transform | undefined {
  if (magic === ZIP) throw new NotImportable("it is a zip archive. Unpack it first");
  if (magic !== ZSTD) return magic.startsWith(GZIP) ? zlib.createGunzip() : undefined;
  const { createZstdDecompress } = zlib as { createZstdDecompress?: () => Transform };
  if (createZstdDecompress) return createZstdDecompress();
  throw new NotImportable(
    `it is compressed with zstd, which Node ${process.versions.node} cannot read. Use Node 22.15 or later, or unpack it with \`zstd -d\``,
  );
}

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
  const unpacker = unpackerFor(await firstBytes(path));
  const file = createReadStream(path);
  // A failure of either stream surfaces in the loop below.
  const input: Readable = unpacker ? pipeline(file, unpacker, () => {}) : file;
  let counted = 0;
  let afterReturn = false;
  for await (const text of decodeStream(input)) {
    onBytes?.(file.bytesRead - counted);
    counted = file.bytesRead;
    yield (afterReturn && text.startsWith("\n") ? text.slice(1) : text).replace(/\r\n?/g, "\n");
    afterReturn = text.endsWith("\r");
  }
}
