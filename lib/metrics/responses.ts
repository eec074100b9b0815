import { Counter, collectDefaultMetrics, Histogram, Registry } from "prom-client";
import { serverConfig } from "@/lib/server/config";

function makeInstruments() {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const responses = new Counter({
    name: "loopwatch_http_responses_total",
    help: "Replies of the API",
    labelNames: ["route", "status"],
    registers: [registry],
  });
  const durations = new Histogram({
    name: "loopwatch_http_duration_seconds",
    help: "Time until a reply began, including any wait that the caller asked for",
    labelNames: ["route"],
    buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10, 60],
    registers: [registry],
  });
  return { registry, responses, durations };
}

// Next gives each route a copy of this module.
const shared = globalThis as { loopwatchMetrics?: ReturnType<typeof makeInstruments> };

export function instruments() {
  shared.loopwatchMetrics ??= makeInstruments();
  return shared.loopwatchMetrics;
}

/** `route` is an operation's method and pattern, never a path that a caller chose. */
export async function countResponse(route: string, answer: () => Promise<Response>): Promise<Response> {
  if (!serverConfig().metricsToken) return answer();
  const { responses, durations } = instruments();
  const stop = durations.startTimer({ route });
  const response = await answer();
  stop();
  responses.inc({ route, status: response.status });
  return response;
}
