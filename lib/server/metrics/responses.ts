import { Counter, collectDefaultMetrics, Histogram, Registry } from "prom-client";
import type { Context } from "@/lib/server/context/context";
import { serverState } from "@/lib/server/context/context";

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

export const instruments = serverState("metrics", makeInstruments);

/** `route` is an operation's method and pattern, never a path that a caller chose. */
export async function countResponse<Reply extends { status: number }>(
  ctx: Context,
  route: string,
  answer: () => Promise<Reply>,
): Promise<Reply> {
  if (!ctx.config.metricsToken) return answer();
  const { responses, durations } = instruments(ctx);
  const stop = durations.startTimer({ route });
  const response = await answer();
  stop();
  responses.inc({ route, status: response.status });
  return response;
}
