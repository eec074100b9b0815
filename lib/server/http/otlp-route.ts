import type { Signal } from "@/lib/otlp/decode/document";
import { encodePartialSuccess, encodeStatus } from "@/lib/otlp/decode/protobuf";
import { problemBody } from "@/lib/protocol/fields";
import { LIMITS } from "@/lib/protocol/limits";
import type { otlpOperations } from "@/lib/protocol/operations/otlp";
import type { Agent } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { readBytes } from "@/lib/server/platform/body";
import type { Incoming } from "@/lib/server/platform/incoming";
import { HttpError } from "@/lib/server/platform/problem";
import { decodeBody, type Encoding } from "../ingest/otlp/decode-body";
import { ingestRecords, type Outcome } from "../ingest/otlp/ingest-records";
import { toResponse } from "./reply";
import { forNext, route } from "./route";

const PROTOBUF = "application/x-protobuf";
const REJECTED = { traces: "rejectedSpans", logs: "rejectedLogRecords", metrics: "rejectedDataPoints" };
/** The `google.rpc.Code` for an HTTP status. Any other is an invalid argument. */
const RPC_CODES: Record<number, number> = { 401: 16, 403: 7, 413: 8, 429: 8, 503: 14 };

function encodingOf(request: Incoming): Encoding | null {
  const type = request.headers.get("content-type") ?? "";
  return /^application\/(x-)?protobuf\b/i.test(type) ? "protobuf" : /^application\/json\b/i.test(type) ? "json" : null;
}

function receive(ctx: Context<Agent>, request: Incoming, signal: Signal | "metrics"): Promise<Outcome> {
  const encoding = encodingOf(request);
  if (!encoding) {
    throw new HttpError(415, "unsupported_type", `Send OTLP with the Content-Type ${PROTOBUF} or application/json.`);
  }
  return ctx.scheduler.admit(ctx.caller.tokenId, async (admission) => {
    const body = await readBytes(request, LIMITS.bodyBytes, admission.holdBytes);
    // Metrics are sums over many runs. They are taken so that an exporter which sends all three does not fail.
    if (signal === "metrics") return { rejected: 0, message: "" };
    const records = decodeBody(body, { signal, encoding }, admission.holdValues);
    admission.charge(records.length);
    return ingestRecords(ctx, { signal, records, bytes: body.length });
  });
}

/** OTLP answers in the encoding that it was sent. */
function reply(request: Incoming, body: { json: object; protobuf: Uint8Array }, init: ResponseInit = {}): Response {
  const headers = new Headers(init.headers);
  const binary = encodingOf(request) === "protobuf";
  headers.set("content-type", binary ? PROTOBUF : "application/json");
  return new Response(binary ? Buffer.from(body.protobuf) : JSON.stringify(body.json), { ...init, headers });
}

/** A problem as the `google.rpc.Status` that exporters read. They drop a batch on 500, and send it again on 503. */
async function asStatus(request: Incoming, refusal: Response): Promise<Response> {
  const status = refusal.status === 500 ? 503 : refusal.status;
  const json = { code: RPC_CODES[status] ?? 3, message: problemBody.parse(await refusal.json()).detail };
  const headers = new Headers(refusal.headers);
  if (refusal.status === 500) headers.set("retry-after", "3");
  return reply(request, { json, protobuf: encodeStatus(json) }, { status, headers });
}

/** The handler of one OTLP/HTTP path. */
export function otlpRoute(operation: (typeof otlpOperations)[keyof typeof otlpOperations], signal: Signal | "metrics") {
  const { answer } = route(operation, async ({ ctx, request }) => {
    const { rejected, message } = await receive(ctx, request, signal);
    if (!message) return reply(request, { json: {}, protobuf: new Uint8Array() });
    const json = { partialSuccess: { [REJECTED[signal]]: String(rejected), errorMessage: message } };
    return reply(request, { json, protobuf: encodePartialSuccess(rejected, message) });
  });
  return forNext(async (server, request) => {
    const response = toResponse(await answer(server, request));
    return response.ok ? response : asStatus(request, response);
  });
}
