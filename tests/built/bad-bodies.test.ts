import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "vitest";
import { LIMITS } from "@/lib/protocol/limits";
import { allOperations } from "@/lib/protocol/operations/all";
import { apiOf, callerWith, signIn, uniqueKey } from "../support/api";
import { browserFor } from "../support/people";
import type { TestServer } from "../support/server";
import { startOwnServer } from "../support/shared";

const MIB = 1024 * 1024;
const AS_JSON = { "content-type": "application/json", accept: "application/json, text/event-stream" };

let server: TestServer;
let api: ReturnType<typeof apiOf>;
let browser: ReturnType<typeof browserFor>;

beforeAll(async () => {
  server = await startOwnServer({ env: { NODE_OPTIONS: "--max-old-space-size=256" } });
  api = apiOf(server.url);
  browser = browserFor(server.url, (await signIn(server.url)).cookie);
});
afterAll(() => server?.dispose());

const bomb = Buffer.concat(Array(1024).fill(gzipSync(Buffer.alloc(MIB, " "))));
const smallBomb = bomb.subarray(0, bomb.length / 2);
const deep = "[".repeat(100_000) + "]".repeat(100_000);
const operations = Object.values(allOperations);

function send({ method, path, access }: (typeof operations)[number], body: unknown, headers = {}) {
  const caller = access.includes("agent") ? api.agent : browser;
  return caller.call(method, path.replace(/\{\w+\}/g, crypto.randomUUID()), body, { ...AS_JSON, ...headers });
}

test.each([
  ["a gzip bomb", smallBomb, 413, "too_large"],
  ["a body over the limit", `"${"x".repeat(LIMITS.requestBytes)}"`, 413, "too_large"],
  ["torn gzip", bomb.subarray(0, 100), 400, "invalid_gzip"],
  ["deep nesting", deep, 422, "too_deep"],
  ["torn JSON", '{"run": "a', 400, "invalid_json"],
])("every route that takes JSON refuses %s", async (_name, body, status, code) => {
  for (const operation of operations.filter(({ body }) => body)) {
    const reply = await send(operation, body);
    expect([operation.path, reply.status, reply.body?.code]).toEqual([operation.path, status, code]);
  }
});

test("every route that reads its own body refuses a gzip bomb", async () => {
  for (const operation of operations.filter(({ rawBody }) => rawBody)) {
    const declared = await send(operation, smallBomb, { "content-encoding": "gzip" });
    expect([operation.path, declared.status]).toEqual([operation.path, 413]);
    // A `.gz` file that is attached stays one, so it is never inflated.
    const undeclared =
      operation === allOperations.addAttachment ? { status: 201, body: { size: smallBomb.length } } : { status: 413 };
    expect(await send(operation, smallBomb), operation.path).toMatchObject(undeclared);
  }
});

test("sign-in refuses bad bodies from anyone, and still works", async () => {
  const post = async (body: unknown, type: string) =>
    (await callerWith(server.url, { "content-type": type }).post("/api/auth/callback/credentials", body)).status;
  for (const type of ["application/json", "application/x-www-form-urlencoded", "multipart/form-data"]) {
    expect([await post(smallBomb, type), await post("x".repeat(2 * MIB), type)]).toEqual([413, 413]);
    for (const body of [deep, "a=1&".repeat(MIB / 4), "{", "null"]) expect(await post(body, type)).toBeLessThan(500);
  }
  expect((await signIn(server.url)).cookie).not.toBe("");
});

test.each([
  ["a request", "requests", { run: "a", kind: "approval", title: "a", evidence: Array(500_000).fill(0) }, 422],
  ["a verdict", "events", { run: "a", type: "verdict", ok: true, checks: Array(240_000).fill(0) }, 422],
  ["a batch of MCP calls", "/mcp", Array(20_000).fill({ jsonrpc: "2.0", id: 1, method: "tools/list" }), 400],
])("%s with a fault in each of a great many items gets a short refusal", async (_name, path, body, status) => {
  const reply = await api.agent.post(path, body, AS_JSON);
  expect([reply.status, reply.text.length < 2000]).toEqual([status, true]);
});

const fill = (unit: string, length = 900_000) => unit.repeat(length / JSON.stringify(unit).slice(1, -1).length);
const nested = (inner: unknown) => Array.from({ length: 55 }).reduce((value) => [value], inner);

// Each of these is within the limits, and once took minutes or more memory than this server has.
test.each<[string, () => object]>([
  ["a table", () => ({ context: `${"|a".repeat(700)}\n${"|-".repeat(700)}\n${"a\n".repeat(13_000)}` })],
  ["brackets", () => ({ context: "]".repeat(30_000), action: { input: { plan: "a\n=\n".repeat(7000) } } })],
  ["a long key over many values", () => ({ action: { input: { [fill("k", 400_000)]: Array(200_000).fill(0) } } })],
  ["many deep values", () => ({ action: { input: nested(Array(400_000).fill(0)) } })],
  ["a patch that alternates", () => ({ action: { input: { patch: `@@ -1\n${fill("+\n-\n")}` } } })],
  ["many commands", () => ({ action: { tool: "Bash", input: { command: fill("a;") } } })],
  ["hidden characters", () => ({ title: fill("\u202e", 30_000), action: { input: { command: fill("\x7f") } } })],
])("a request with %s opens on every screen", async (_name, fields) => {
  const { id, runId } = await api.ask(uniqueKey(), fields());
  const open = async (path: string) => expect([path, (await browser.get(path)).status]).toEqual([path, 200]);
  for (const path of ["/", `/requests/${id}`, `/settings/rules/new?request=${id}`]) await open(path);
  await api.decide(id);
  for (const path of [`/runs/${runId}`, "/history/decisions", "/insights", "decisions.csv"]) await open(path);
});
