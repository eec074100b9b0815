import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { callerFor, uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";

const MIB = 1024 * 1024;
const AS_JSON = { "content-type": "application/json" };

const server = await serverForFile({ env: { LOOPWATCH_INGEST_RATE: "200" } });
const { api } = server;

async function newAgent() {
  const { body } = await api.owner.post("projects/default/tokens", { name: uniqueKey("token") });
  return { ...callerFor(server.url, body.token), token: body.token };
}

test("a runaway token gets 429 and recovers, while another token is served", async () => {
  const [runaway, other, run] = [await newAgent(), await newAgent(), uniqueKey()];
  const beat = { run, type: "heartbeat" };
  const flood = () => runaway.post("events", Array(500).fill({ type: "nameless" }));
  await flood();
  const refused = await flood();
  expect(refused).toMatchObject({
    status: 429,
    body: { code: "rate_limited", detail: expect.stringContaining("200 events a second") },
  });
  expect((await other.post("events", beat)).status).toBe(200);
  const wait = Number(refused.headers.get("retry-after"));
  expect([1, 2, 3]).toContain(wait);
  server.pass(wait * 1000);
  expect((await runaway.post("events", beat)).status).toBe(200);
});

/** Sends 30 MiB of a body and holds back its end. Returns once the server has taken that and asks for more. */
function upload(token: string) {
  const chunks = [Buffer.alloc(30 * MIB, " ")];
  return new Promise((resolve) => {
    const pull = (controller) =>
      chunks.length > 0 ? controller.enqueue(chunks.pop()) : resolve({ finish: () => controller.close(), status });
    const body = new ReadableStream({ pull }, { highWaterMark: 0 });
    const headers = { authorization: `Bearer ${token}`, ...AS_JSON };
    const status = server.fetch("/v1/metrics", { method: "POST", headers, body }).then((reply) => reply.status);
  });
}

test("bytes in flight are capped for one token and for all, and given back afterwards", async () => {
  const [first, second, third] = [await newAgent(), await newAgent(), await newAgent()];
  const large = gzipSync(Buffer.alloc(12 * MIB, " "));
  const status = async (sender: typeof first) => (await sender.post("/v1/metrics", large, AS_JSON)).status;
  const uploads = [await upload(first.token), await upload(second.token)];
  expect([await status(first), await status(third)]).toEqual([expect.toBeOneOf([429, 503]), 503]);
  expect((await third.post("events", { run: uniqueKey(), type: "heartbeat" })).status).toBe(200);
  uploads[1]?.finish();
  expect(await uploads[1]?.status).toBe(200);
  expect([await status(first), await status(third)]).toEqual([429, 200]);
  uploads[0]?.finish();
  expect([await uploads[0]?.status, await status(first)]).toEqual([200, 200]);
});
