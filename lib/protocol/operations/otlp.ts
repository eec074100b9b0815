import { z } from "zod";
import { operations } from "./operation";

const status = z.object({ code: z.number(), message: z.string() });

/** These describe the JSON form. Protobuf is taken too, and answered in kind. */
const exported = (list: string, rejected: string) =>
  ({
    method: "POST",
    access: ["agent"],
    rawBody: z.looseObject({ [list]: z.array(z.looseObject({})).optional() }),
    replies: {
      200: z.object({ partialSuccess: z.object({ [rejected]: z.string(), errorMessage: z.string() }).optional() }),
      ...Object.fromEntries([400, 401, 403, 413, 415, 429, 503].map((code) => [code, status])),
    },
  }) as const;

export const otlpOperations = operations({
  exportTraces: {
    path: "/v1/traces",
    summary: "Report spans over OTLP/HTTP, as protobuf or JSON, gzipped or not",
    ...exported("resourceSpans", "rejectedSpans"),
  },
  exportLogs: {
    path: "/v1/logs",
    summary: "Report GenAI events and evaluation results over OTLP/HTTP",
    ...exported("resourceLogs", "rejectedLogRecords"),
  },
  exportMetrics: {
    path: "/v1/metrics",
    summary: "Accept OTLP/HTTP metrics and discard them, so that exporters do not fail",
    ...exported("resourceMetrics", "rejectedDataPoints"),
  },
});
