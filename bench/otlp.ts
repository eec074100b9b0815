import { type Figure, median, msOf } from "./support/figure";
import { sendAll, succeed } from "./support/http";
import { withMlflow } from "./support/mlflow";
import { AS_AGENT, onServer } from "./support/rig";
import { spanRequests } from "./support/spans";

const SPANS = 10_000;
/** Node is still compiling during the first half of them. */
const ROUNDS = 6;

/** Both servers answer only once the spans can be read. The medians of each half of the rounds. */
async function spansPerSecond(url: string, headers: Record<string, string>) {
  const send = (body: Uint8Array) =>
    succeed(`${url}/v1/traces`, { ...headers, "content-type": "application/x-protobuf" }, body);
  const rates: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const requests = spanRequests(SPANS);
    rates.push((SPANS * 1000) / (await msOf(() => sendAll(requests, send))));
  }
  return { cold: median(rates.slice(0, ROUNDS / 2)), warm: median(rates.slice(ROUNDS / 2)) };
}

export const otlp = onServer(async (rig, { cluster }) => {
  const own = await spansPerSecond(rig.server.url, AS_AGENT);
  const [run] = (await rig.agent("runs?limit=1")).items;
  if (run.toolCalls !== 4 || run.usage.outputTokens !== 1000) throw new Error("The spans were not all diagnosed.");
  const figures: Figure[] = [
    { what: "OTLP spans, until readable and diagnosed", value: own.cold, unit: "a second" },
    { what: "The same once warm", value: own.warm, unit: "a second" },
  ];

  const prefix = process.env.LOOPWATCH_BENCH_MLFLOW;
  if (!prefix || !cluster) return figures;
  await rig.server.stop();
  // MLflow closes a connection that has been idle for 5 s, which could meet a request on its way.
  const headers = { "x-mlflow-experiment-id": "0", connection: "close" };
  const peer = await withMlflow(prefix, cluster.url, (url) => spansPerSecond(url, headers));
  return [
    ...figures,
    { what: "The same spans into MLflow", value: peer.cold, unit: "a second" },
    { what: "The same once warm", value: peer.warm, unit: "a second" },
    { what: "Loopwatch over MLflow", value: own.cold / peer.cold, unit: "×", atLeast: 7 },
    { what: "The same once warm", value: own.warm / peer.warm, unit: "×" },
  ];
});
