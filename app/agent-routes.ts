import type { DirectRoutes } from "@/lib/server/http/direct";

/** What agents call at every step, and so is answered before Next's routing. Each is loaded at its first call. */
export const AGENT_ROUTES: DirectRoutes = {
  "POST /api/v1/events": async () => (await import("./api/v1/events/route")).POST,
  "GET /api/v1/directives": async () => (await import("./api/v1/directives/route")).GET,
  "GET /api/v1/host": async () => (await import("./api/v1/host/route")).GET,
  "POST /v1/traces": async () => (await import("./v1/traces/route")).POST,
  "POST /v1/logs": async () => (await import("./v1/logs/route")).POST,
  "POST /v1/metrics": async () => (await import("./v1/metrics/route")).POST,
};
