import { createGunzip } from "node:zlib";
import type { z } from "zod";
import { LIMITS } from "@/lib/protocol/limits";
import { decodeText } from "@/lib/text/decode";
import { cleanText, isDeeperThan, mapTexts } from "@/lib/values/json";
import { normalizeFields } from "@/lib/values/normalize-fields";
import { PLAIN_ISSUES } from "@/lib/values/validation-error";
import type { Incoming } from "./incoming";
import { HttpError, invalidInput, isHttpError } from "./problem";

/** Told the body's size each time that it grows. It may throw to refuse the rest. */
type OnSize = (bytes: number) => void;

function tooLarge(maxBytes: number): HttpError {
  const cure = maxBytes === LIMITS.bodyBytes ? "Send smaller batches." : "It is never cut: send less, or link to it.";
  return new HttpError(413, "too_large", `The body is over ${maxBytes / 1024 / 1024} MiB, after inflating. ${cure}`);
}

async function readRaw(request: Incoming, maxBytes: number, onSize: OnSize): Promise<Buffer> {
  if (Number(request.headers.get("content-length")) > maxBytes) throw tooLarge(maxBytes);
  const reader = request.body?.[Symbol.asyncIterator]();
  const chunks: Uint8Array[] = [];
  let size = 0;
  while (reader) {
    const { value } = await reader.next().catch((cause: unknown) => {
      throw new HttpError(400, "incomplete_body", "The connection ended before the body did. Send it again.", {
        cause,
      });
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
    if (isHttpError(cause) || !(cause instanceof Error)) throw cause;
    throw new HttpError(400, "invalid_gzip", `The body is not whole gzip data (${cause.message}).`, { cause });
  }
  return Buffer.concat(chunks);
}

function isSaidToBeGzip(request: Incoming): boolean {
  const encoding = request.headers.get("content-encoding")?.toLowerCase() ?? "identity";
  if (!["identity", "gzip", "x-gzip"].includes(encoding)) {
    throw new HttpError(415, "unsupported_encoding", "The only Content-Encoding that is read is gzip.");
  }
  return encoding !== "identity";
}

/** The body, inflated if it is gzip, whatever the headers say. */
export async function readBytes(request: Incoming, maxBytes: number, onSize: OnSize = () => {}): Promise<Buffer> {
  const isGzip = isSaidToBeGzip(request);
  const raw = await readRaw(request, maxBytes, onSize);
  return isGzip || (raw[0] === 0x1f && raw[1] === 0x8b) ? inflate(raw, maxBytes, onSize) : raw;
}

/** The body, inflated only if the headers say so: a `.gz` file has to stay one. */
export async function readFile(request: Incoming, maxBytes: number, onSize: OnSize): Promise<Buffer> {
  const isGzip = isSaidToBeGzip(request);
  const raw = await readRaw(request, maxBytes, onSize);
  return isGzip ? inflate(raw, maxBytes, onSize) : raw;
}

export async function readJson<T>(request: Incoming, schema: z.ZodType<T>): Promise<T> {
  const text = decodeText(await readBytes(request, LIMITS.requestBytes));
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    throw new HttpError(400, "invalid_json", "The body must be one JSON object.", { cause });
  }
  if (isDeeperThan(value, LIMITS.nesting)) {
    throw new HttpError(422, "too_deep", `The body is nested more than ${LIMITS.nesting} levels deep.`);
  }
  const parsed = schema.safeParse(normalizeFields(mapTexts(value, cleanText), schema), PLAIN_ISSUES);
  if (!parsed.success) throw invalidInput(422, "invalid_body", parsed.error);
  return parsed.data;
}
