import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import protobuf from "protobufjs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { apiOf, callerFor, uniqueKey } from "../support/api";
import { until } from "../support/process";
import { AGENT_TOKEN, type TestServer } from "../support/server";
import { startOwnServer } from "../support/shared";

const MIB = 1024 * 1024;
const AS_JSON = { "content-type": "application/json" };
const AS_PROTOBUF = { "content-type": "application/x-protobuf" };

let server: TestServer;
let api: ReturnType<typeof apiOf>;

async function newAgent() {
  const { body } = await api.owner.post("projects/default/tokens", { name: uniqueKey("token") });
  return { ...callerFor(server.url, body.token), token: body.token };
}

// Any of these bodies would take several times this heap, if it were built.
beforeAll(async () => {
  server = await startOwnServer({ env: { LOOPWATCH_INGEST_RATE: "200", NODE_OPTIONS: "--max-old-space-size=256" } });
  api = apiOf(server.url, AGENT_TOKEN);
});
afterAll(() => server?.dispose());

const field = (number: number, inner: Uint8Array) =>
  protobuf.Writer.create()
    .uint32((number << 3) | 2)
    .bytes(inner)
    .finish();
const inScope = (spans: Uint8Array) => field(1, field(2, spans));
const tiny = () => `[${"{},".repeat(10_000_000)}{}]`;
const deep = () => "[".repeat(15 * MIB) + "]".repeat(15 * MIB);
const bomb = () => Buffer.concat(Array(1024).fill(gzipSync(Buffer.alloc(MIB, " "))));
function deepSpan() {
  let value: Uint8Array = new Uint8Array();
  for (let level = 0; level < 2000; level++) value = field(5, field(1, value));
  return inScope(field(2, field(9, field(2, value))));
}

test.each([
  ["a gzip bomb of events", "events", AS_JSON, bomb, 413, "after inflating"],
  ["a gzip bomb of traces", "/v1/traces", AS_PROTOBUF, bomb, 413, "after inflating"],
  ["an event of millions of values", "events", AS_JSON, () => `{"output":${tiny()}}`, 413, "values at most"],
  ["millions of blank lines", "events", AS_JSON, () => `${"\n".repeat(30 * MIB)}{}`, 422, "`run` is required"],
  ["millions of lines", "events", AS_JSON, () => "{}\n".repeat(10_000_000), 413, "events at most"],
  ["millions of JSON spans", "/v1/traces", AS_JSON, () => `{"resourceSpans":${tiny()}}`, 413, "values at most"],
  [
    "millions of protobuf spans",
    "/v1/traces",
    AS_PROTOBUF,
    () => inScope(Buffer.alloc(30 * MIB, "\x12\0")),
    413,
    "values at most",
  ],
  ["an event nested millions deep", "events", AS_JSON, () => `{"output":${deep()}}`, 422, "nested more than 64"],
  ["JSON traces nested millions deep", "/v1/traces", AS_JSON, deep, 400, "nested more than"],
  ["protobuf traces nested thousands deep", "/v1/traces", AS_PROTOBUF, deepSpan, 400, "nested more than"],
])("%s is refused with the cause, within a small heap", async (_name, path, headers, body, status, cause) => {
  const reply = await api.agent.post(path, body(), headers);
  expect([reply.status, reply.text]).toEqual([status, expect.stringContaining(cause)]);
});

test("an event that is too deep or too wide does not sink its batch", async () => {
  const run = uniqueKey();
  const event = (output: string) => `{"run":"${run}","type":"tool.finished","tool":"x","output":${output}}`;
  const outputs = ["[".repeat(MIB) + "]".repeat(MIB), `[${"0,".repeat(300_000)}0]`, '"fine"'];
  const { body } = await api.agent.post("events", `[${outputs.map(event)}]`);
  expect(body).toMatchObject({ accepted: 1, rejected: [{ index: 0 }, { index: 1 }] });
});

test("a runaway token gets 429 and recovers, while another token is served", async () => {
  const [runaway, other, run] = [await newAgent(), await newAgent(), uniqueKey()];
  const beat = { run, type: "heartbeat" };
  const refused = await until(async () => {
    const reply = await runaway.post("events", Array(500).fill({ type: "nameless" }));
    return reply.status === 429 ? reply : null;
  });
  expect(refused).toMatchObject({
    body: { code: "rate_limited", detail: expect.stringContaining("200 events a second") },
  });
  expect((await other.post("events", beat)).status).toBe(200);
  const wait = Number(refused.headers.get("retry-after"));
  expect([1, 2, 3]).toContain(wait);
  await sleep(wait * 1000);
  await until(async () => (await runaway.post("events", beat)).status === 200);
});

/** Sends 30 MiB of a body and holds back its end. */
function upload(token: string) {
  let finish = () => {};
  const body = new ReadableStream({
    start(controller) {
      controller.enqueue(Buffer.alloc(30 * MIB, " "));
      finish = () => controller.close();
    },
  });
  const init = { method: "POST", headers: { authorization: `Bearer ${token}`, ...AS_JSON }, body, duplex: "half" };
  return { finish, status: fetch(`${server.url}/v1/metrics`, init).then((reply) => reply.status) };
}

test("bytes in flight are capped for one token and for all, and given back afterwards", async () => {
  const [first, second, third] = [await newAgent(), await newAgent(), await newAgent()];
  const large = gzipSync(Buffer.alloc(12 * MIB, " "));
  const status = async (sender: typeof first) => (await sender.post("/v1/metrics", large, AS_JSON)).status;
  const uploads = [upload(first.token), upload(second.token)];
  // A probe that comes early would take the room that an upload needs.
  await sleep(3000);
  expect([await status(first), await status(third)]).toEqual([expect.toBeOneOf([429, 503]), 503]);
  expect((await third.post("events", { run: uniqueKey(), type: "heartbeat" })).status).toBe(200);
  uploads[1]?.finish();
  expect(await uploads[1]?.status).toBe(200);
  expect([await status(first), await status(third)]).toEqual([429, 200]);
  uploads[0]?.finish();
  expect([await uploads[0]?.status, await status(first)]).toEqual([200, 200]);
});
