import { gzipSync } from "node:zlib";
import protobuf from "protobufjs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { apiOf, uniqueKey } from "../support/api";
import { AGENT_TOKEN, type TestServer } from "../support/server";
import { startOwnServer } from "../support/shared";

const MIB = 1024 * 1024;
const AS_JSON = { "content-type": "application/json" };
const AS_PROTOBUF = { "content-type": "application/x-protobuf" };

let server: TestServer;
let api: ReturnType<typeof apiOf>;

// Any of these bodies would take several times this heap, if it were built.
beforeAll(async () => {
  server = await startOwnServer({ env: { NODE_OPTIONS: "--max-old-space-size=256" } });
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
