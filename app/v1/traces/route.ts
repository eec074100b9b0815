import { otlpRoute } from "@/lib/ingest/otlp/otlp-route";
import { otlpOperations } from "@/lib/protocol/operations/otlp";

export const POST = otlpRoute(otlpOperations.exportTraces, "traces");
