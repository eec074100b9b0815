import { expect, onTestFinished } from "vitest";
import { apiOf } from "../support/api";
import { until } from "../support/process";
import { PERSONAL_TOKEN, type ServerOptions, startServer } from "../support/server";

const METRICS_TOKEN = "metrics-token-for-the-tests-only";

/** Starts servers at the same moment, for the length of the test. */
export async function startServers(count: number, options: ServerOptions) {
  const env = { LOOPWATCH_METRICS_TOKEN: METRICS_TOKEN, ...options.env };
  const starts = Array.from({ length: count }, () => startServer({ ...options, env }));
  onTestFinished(async () => {
    await Promise.allSettled(starts.map(async (start) => (await start).dispose()));
  });
  return (await Promise.all(starts)).map((server) => ({ ...server, ...apiOf(server.url) }));
}

export async function hearsOthers({ url }: { url: string }): Promise<boolean> {
  const reply = await fetch(`${url}/api/metrics`, { headers: { authorization: `Bearer ${METRICS_TOKEN}` } });
  return (await reply.text()).includes("\nloopwatch_database_listening 1\n");
}

/** Opens the stream of changes, and gives a function that waits for the first. */
export async function watchChanges(url: string) {
  const leave = new AbortController();
  onTestFinished(() => leave.abort());
  const headers = { authorization: `Bearer ${PERSONAL_TOKEN}` };
  const reply = await fetch(`${url}/api/v1/stream`, { headers, signal: leave.signal });
  const chunks: Uint8Array[] = [];
  const gather = new WritableStream({ write: (chunk) => void chunks.push(chunk) });
  reply.body?.pipeTo(gather).catch(() => {});
  return () => until(() => Buffer.concat(chunks).includes("event: change"), "a change on the stream");
}

/** An agent waits on one server for what a person decides on another. */
export async function decideAcross(asked: ReturnType<typeof apiOf>, deciding: ReturnType<typeof apiOf>, key: string) {
  const { id } = await asked.ask(key);
  const waiting = asked.agent.get(`requests/${id}?wait=55`);
  await until(async () => (await deciding.request(id)).lastPolledAt, "the agent to wait");
  await deciding.decide(id, { outcome: "approved", note: key });
  expect((await waiting).body.decision).toMatchObject({ outcome: "approved", note: key });
}
