import protobuf from "protobufjs";
import type { Signal } from "./document";

// Only the fields that are read. As proto2, a string with invalid UTF-8 is repaired and does not fail the request.
const { root } = protobuf.parse(`
  syntax = "proto2";
  message Traces { repeated ResourceSpans resource_spans = 1; }
  message ResourceSpans { optional Resource resource = 1; repeated ScopeSpans scope_spans = 2; }
  message ScopeSpans { optional Scope scope = 1; repeated Span spans = 2; }
  message Span {
    optional bytes trace_id = 1; optional bytes span_id = 2; optional bytes parent_span_id = 4;
    optional string name = 5; optional int32 kind = 6;
    optional fixed64 start_time_unix_nano = 7; optional fixed64 end_time_unix_nano = 8;
    repeated KeyValue attributes = 9; repeated SpanEvent events = 11;
    optional SpanStatus status = 15; optional fixed32 flags = 16;
  }
  message SpanEvent { optional fixed64 time_unix_nano = 1; optional string name = 2; repeated KeyValue attributes = 3; }
  message SpanStatus { optional string message = 2; optional int32 code = 3; }

  message Logs { repeated ResourceLogs resource_logs = 1; }
  message ResourceLogs { optional Resource resource = 1; repeated ScopeLogs scope_logs = 2; }
  message ScopeLogs { optional Scope scope = 1; repeated LogRecord log_records = 2; }
  message LogRecord {
    optional fixed64 time_unix_nano = 1; optional AnyValue body = 5; repeated KeyValue attributes = 6;
    optional bytes trace_id = 9; optional bytes span_id = 10;
    optional fixed64 observed_time_unix_nano = 11; optional string event_name = 12;
  }

  message Resource { repeated KeyValue attributes = 1; }
  message Scope { optional string name = 1; }
  message KeyValue { optional string key = 1; optional AnyValue value = 2; }
  message AnyValue {
    optional string string_value = 1; optional bool bool_value = 2; optional int64 int_value = 3;
    optional double double_value = 4; optional ArrayValue array_value = 5; optional KeyValueList kvlist_value = 6;
    optional bytes bytes_value = 7;
  }
  message ArrayValue { repeated AnyValue values = 1; }
  message KeyValueList { repeated KeyValue values = 1; }

  message Reply { optional PartialSuccess partial_success = 1; }
  message PartialSuccess { optional int64 rejected = 1; optional string error_message = 2; }
  message Status { optional int32 code = 1; optional string message = 2; }
`);
root.resolveAll();

const REQUESTS = { traces: root.lookupType("Traces"), logs: root.lookupType("Logs") };
const LENGTH_DELIMITED = 2;

/** Well over four times an event's nesting limit, since OTLP wraps each level of an attribute in up to four. One span that is too deep is then rejected alone. */
export const MAX_DOCUMENT_DEPTH = 500;
protobuf.Reader.recursionLimit = MAX_DOCUMENT_DEPTH;

/** Counts what decoding would build, without building it. Stops once either count is too high. Throws on bad bytes. */
export function measureProtobuf(bytes: Uint8Array, signal: Signal, maxValues: number) {
  const reader = protobuf.Reader.create(bytes);
  const size = { values: 0, depth: 0 };
  function walk(type: protobuf.Type, end: number, depth: number): void {
    size.depth = Math.max(size.depth, depth);
    while (reader.pos < end && size.values <= maxValues && size.depth <= MAX_DOCUMENT_DEPTH) {
      const tag = reader.uint32();
      const inner = type.fieldsById[tag >>> 3]?.resolvedType;
      if (inner instanceof protobuf.Type && (tag & 7) === LENGTH_DELIMITED) {
        // An empty span costs two bytes, and three objects once decoded.
        size.values += inner.name === "Span" ? 3 : 1;
        walk(inner, reader.uint32() + reader.pos, depth + 1);
      } else {
        size.values += 1;
        reader.skipType(tag & 7, 0, tag >>> 3);
      }
    }
  }
  walk(REQUESTS[signal], bytes.length, 0);
  return size;
}

/** A request in the shape of OTLP/JSON, but with ids as bytes. Throws on bad bytes. */
export const decodeRequest = (bytes: Uint8Array, signal: Signal): unknown => REQUESTS[signal].decode(bytes);

export const encodeRequest = (request: object, signal: Signal) =>
  REQUESTS[signal].encode(REQUESTS[signal].fromObject(request)).finish();

export const encodePartialSuccess = (rejected: number, errorMessage: string) =>
  root.lookupType("Reply").encode({ partialSuccess: { rejected, errorMessage } }).finish();

/** A `google.rpc.Status`. */
export const encodeStatus = (status: { code: number; message: string }) =>
  root.lookupType("Status").encode(status).finish();
