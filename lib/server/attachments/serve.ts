import type { Context } from "@/lib/server/context/context";
import type { Incoming } from "@/lib/server/platform/incoming";
import { notFound } from "@/lib/server/platform/problem";
import { type AttachmentInfo, findAttachment, readAttachment } from "./read";

/** Without folders, and without the characters that could end a header or disguise an extension. */
function dispositionOf({ name, type }: AttachmentInfo): string {
  const base = name.split(/[\\/]/).at(-1) ?? "";
  const safe = base.replace(/[^\p{L}\p{M}\p{N} ._-]+/gu, "_").replace(/^[. ]+/, "") || "attachment";
  const names = `filename="${safe.replace(/[^\w .-]/g, "_")}"; filename*=UTF-8''${encodeURIComponent(safe)}`;
  return `${type.startsWith("image/") ? "inline" : "attachment"}; ${names}`;
}

/** The reply to a GET or a HEAD. */
export async function serveAttachment(ctx: Context, request: Incoming, id: string): Promise<Response> {
  const info = await findAttachment(ctx, id);
  if (!info) return notFound("attachment");
  const etag = `"${id}"`;
  // A browser keeps it but asks each time, so that it is not shown after a sign-out or a deletion.
  const cache = { etag, "cache-control": "private, no-cache" };
  if (request.headers.get("if-none-match")?.includes(etag)) return new Response(null, { status: 304, headers: cache });
  const headers = {
    ...cache,
    "content-type": info.type.startsWith("image/") ? info.type : "application/octet-stream",
    "content-length": String(info.size),
    "content-disposition": dispositionOf(info),
    "x-content-type-options": "nosniff",
    "content-security-policy": "default-src 'none'; frame-ancestors 'none'; sandbox",
    "cross-origin-resource-policy": "same-origin",
  };
  if (request.method === "HEAD") return new Response(null, { headers });
  const file = await readAttachment(ctx, id);
  return file ? new Response(new Uint8Array(file.bytes), { headers }) : notFound("attachment");
}
