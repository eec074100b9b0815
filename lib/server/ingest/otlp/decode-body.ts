import { isDocument, type RawRecord, recordsOf, type Signal } from "@/lib/otlp/decode/document";
import { decodeRequest, MAX_DOCUMENT_DEPTH, measureProtobuf } from "@/lib/otlp/decode/protobuf";
import { HttpError, isHttpError } from "@/lib/server/platform/problem";
import { decodeText } from "@/lib/text/decode";
import { MAX_VALUES, measureJson, tooManyValues } from "../measure-json";

export type Encoding = "protobuf" | "json";

const MAX_RECORDS = 50_000;

/** Decodes an export request once it is known to be small enough. `reserve` is told how many values it will make. */
export function decodeBody(
  bytes: Buffer,
  { signal, encoding }: { signal: Signal; encoding: Encoding },
  reserve: (values: number) => void,
): RawRecord[] {
  function permit({ values, depth }: { values: number; depth: number }): void {
    if (depth > MAX_DOCUMENT_DEPTH) {
      throw new HttpError(400, "too_deep", `The body is nested more than ${MAX_DOCUMENT_DEPTH} levels deep.`);
    }
    if (values > MAX_VALUES.body) throw tooManyValues();
    reserve(values);
  }
  function decode(): unknown {
    if (encoding === "protobuf") {
      permit(measureProtobuf(bytes, signal, MAX_VALUES.body));
      return decodeRequest(bytes, signal);
    }
    const text = decodeText(bytes);
    permit(measureJson(text));
    return JSON.parse(text.trim() || "{}");
  }

  let document: unknown;
  try {
    document = decode();
  } catch (cause) {
    if (isHttpError(cause)) throw cause;
    const detail = `The body is not OTLP ${signal} in ${encoding}. Check the exporter's protocol and Content-Type.`;
    throw new HttpError(400, "invalid_body", detail, { cause });
  }
  if (!isDocument(document, signal)) {
    const list = signal === "traces" ? "resourceSpans" : "resourceLogs";
    throw new HttpError(400, "invalid_body", `The body must be an object with the list \`${list}\`. Check the path.`);
  }
  const records = recordsOf(document, signal);
  if (records.length <= MAX_RECORDS) return records;
  throw new HttpError(413, "too_many_events", `A body holds ${MAX_RECORDS} records at most. Send smaller batches.`);
}
