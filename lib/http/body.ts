import { createGunzip } from "node:zlib";
import type { z } from "zod";
import { cleanText, explainIssues, isDeeperThan, mapTexts } from "@/lib/protocol/json";
import { LIMITS } from "@/lib/protocol/limits";
import { respell } from "@/lib/protocol/respell";
import { isRefusal, Refusal } from "./problem";

/** Told the body's size each time that it grows. It may throw to refuse the rest. */
type OnSize = (bytes: number) => void;

function tooLarge(maxBytes: number): Refusal {
  const cure =
    maxBytes === LIMITS.requestBytes ? "It is never cut: send less, or link to it." : "Send smaller batches.";
  return new Refusal(413, "too_large", `The body is over ${maxBytes / 1024 / 1024} MiB, after inflating. ${cure}`);
}

async function readRaw(request: Request, maxBytes: number, onSize: OnSize): Promise<Buffer> {
  if (Number(request.headers.get("content-length")) > maxBytes) throw tooLarge(maxBytes);
  const reader = request.body?.getReader();
  const chunks: Uint8Array[] = [];
  let size = 0;
  while (reader) {
    const { value } = await reader.read().catch((cause: unknown) => {
      throw new Refusal(400, "incomplete_body", "The connection ended before the body did. Send it again.", { cause });
    });
    if (!value) break;
    size += value.length;
    // Not cancelled, which would reset the connection before the sender could read why.
    if (size > maxBytes) throw tooLarge(maxBytes);
    onSize(size);
    chunks.push(value);
  }
  return Buffer.concat(chunks);
}

async function inflate(raw: Buffer, maxBytes: number, onSize: OnSize): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of createGunzip({ chunkSize: 128 * 1024 }).end(raw)) {
      size += chunk.length;
      if (size > maxBytes) throw tooLarge(maxBytes);
      onSize(size);
      chunks.push(chunk);
    }
  } catch (cause) {
    if (isRefusal(cause) || !(cause instanceof Error)) throw cause;
    throw new Refusal(400, "invalid_gzip", `The body is not whole gzip data (${cause.message}).`, { cause });
  }
  return Buffer.concat(chunks);
}

/** The body, inflated if it is gzip, whatever the headers say. */
export async function readBytes(request: Request, maxBytes: number, onSize: OnSize = () => {}): Promise<Buffer> {
  const encoding = request.headers.get("content-encoding")?.toLowerCase() ?? "identity";
  if (!["identity", "gzip", "x-gzip"].includes(encoding)) {
    throw new Refusal(415, "unsupported_encoding", "The only Content-Encoding that is read is gzip.");
  }
  const raw = await readRaw(request, maxBytes, onSize);
  if (encoding === "identity" && !(raw[0] === 0x1f && raw[1] === 0x8b)) return raw;
  return inflate(raw, maxBytes, onSize);
}

/** UTF-8, or the UTF-16 that Windows PowerShell writes. The decoder drops a BOM. */
export function decodeText(bytes: Buffer): string {
  const [first, second] = bytes;
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) {
    return new TextDecoder("utf-16le").decode(Buffer.from(bytes.subarray(0, bytes.length & ~1)).swap16());
  }
  const littleEndian = (first === 0xff && second === 0xfe) || (first && second === 0);
  return new TextDecoder(littleEndian ? "utf-16le" : "utf-8").decode(bytes);
}

export async function readJson<T>(request: Request, schema: z.ZodType<T>): Promise<T> {
  const text = decodeText(await readBytes(request, LIMITS.requestBytes));
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    throw new Refusal(400, "invalid_json", "The body must be one JSON object.", { cause });
  }
  if (isDeeperThan(value, LIMITS.nesting)) {
    throw new Refusal(422, "too_deep", `The body is nested more than ${LIMITS.nesting} levels deep.`);
  }
  const parsed = schema.safeParse(respell(mapTexts(value, cleanText), schema), { reportInput: true });
  if (!parsed.success) throw new Refusal(422, "invalid_body", explainIssues(parsed.error));
  return parsed.data;
}
