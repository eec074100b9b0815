import { mediaTypeOf, TEXT_TYPE } from "../core/attachments/content";
import type { AttachmentSpool, WaitingFile } from "./attachment-spool";
import type { Connection } from "./config";
import type { Delivery } from "./deliver";
import { type Reply, send } from "./transport";

const PIECE_BYTES = { least: 4000, first: 16_000, most: 2_000_000 } as const;
/** A call that shares the link may queue behind a whole piece, and a hook has only 700 ms. */
const DELAY_MS = { grow: 100, shrink: 250 } as const;
const GZIP_FROM_BYTES = 8000;
/** The file is at fault, the quota is full, or the server is of a version without attachments. */
const NEVER_TAKEN = [400, 404, 413, 415, 422];

export interface UploadOptions {
  /** By default, all that the spool holds now. */
  ids?: string[];
  signal?: AbortSignal;
  /** Lets the process exit in the middle of a call. */
  unref?: boolean;

  /** The server will never take one, so it has been dropped. */
  onDropped?: (message: string) => void;
}

/**
 * Gives the bytes no faster than the link carries them, since all that is written at once would queue ahead of new
 * events and directives. A short call behind each piece tells when that piece has gone through.
 */
async function* paced(connection: Connection, bytes: Buffer, { signal, unref }: UploadOptions) {
  async function roundTripMs(): Promise<number> {
    const began = process.uptime();
    await send(connection, { method: "GET", path: "/api/health", signal, unref });

    return (process.uptime() - began) * 1000;
  }
  let size: number = PIECE_BYTES.first;
  let idleMs = bytes.length > size ? await roundTripMs() : 0;
  for (let at = 0; ; ) {
    yield bytes.subarray(at, at + size);
    at += size;
    if (at >= bytes.length) return;
    const tookMs = await roundTripMs();
    idleMs = Math.min(idleMs, tookMs);
    if (tookMs - idleMs > DELAY_MS.shrink) size = Math.max(PIECE_BYTES.least, size >> 1);
    else if (tookMs - idleMs < DELAY_MS.grow) size = Math.min(PIECE_BYTES.most, size * 2);
  }
}

/** One attempt. */
export async function postAttachment(
  connection: Connection,
  file: WaitingFile,
  options: UploadOptions = {},
): Promise<Reply<unknown>> {
  const gzip = file.bytes.length >= GZIP_FROM_BYTES && mediaTypeOf(file.bytes) === TEXT_TYPE;
  const bytes = gzip ? (await import("node:zlib")).gzipSync(file.bytes) : file.bytes;
  const headers = {
    "content-type": "application/octet-stream",
    "content-length": String(bytes.length),
    ...(gzip && { "content-encoding": "gzip" }),
  };
  return send(connection, {
    method: "POST",
    path: `/api/v1/attachments?${new URLSearchParams({ name: file.name })}`,
    file: { headers, pieces: paced(connection, bytes, options) },
    expect: "id",
    signal: options.signal,
    unref: options.unref,
  });
}

/** Sends attachments one by one, and stops at the first that does not get through. */
export async function upload(
  connection: Connection,
  spool: AttachmentSpool,
  options: UploadOptions = {},
): Promise<Delivery> {
  for (const id of options.ids ?? spool.list().map((waiting) => waiting.id)) {
    const file = spool.read(id);
    if (!file) continue;
    const reply = await postAttachment(connection, file, options);
    if (reply.kind === "unreachable" || (reply.kind === "refused" && !NEVER_TAKEN.includes(reply.status))) {
      await spool.sync();
      return reply;
    }
    if (reply.kind === "refused")
      options.onDropped?.(`${file.name} was not attached (HTTP ${reply.status}): ${reply.detail}`);

    spool.remove(id);
  }
  return { kind: "sent" };
}
