import { otlpOperations } from "@/lib/protocol/operations/otlp";
import { otlpRoute } from "@/lib/server/http/otlp-route";

export const POST = otlpRoute(otlpOperations.exportTraces, "traces");
