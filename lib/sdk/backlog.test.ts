import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { SendOrder } from "./backlog";
import { Batcher } from "./batches";
import { Loopwatch } from "./client";
import { Spool } from "./spool";

const step = (run, chars = 3000) => ({ run, type: "message", text: "x".repeat(chars) });
const steps = (run, count) => Array.from({ length: count }, () => step(run));
const finish = (run, outcome) => ({ run, type: "run.finished", outcome });
const linesOf = (events) => events.map((event) => JSON.stringify(event));

test.each([
  ["an event, with the little before it", steps("a", 2), step("a"), 2],
  ["an event, ahead of a backlog", steps("a", 20), step("a"), 1],
  ["a stopped run's finish", steps("a", 20), finish("a", "cancelled"), 1],
  [
    "no finish that another run's backlog, such as a child's, could change",
    steps("b", 20),
    finish("a", "succeeded"),
    0,
  ],
  ["no finish that its run's backlog could show to be unverified", steps("a", 20), finish("a", "succeeded"), 0],
  ["a failure", steps("a", 20), { run: "a", type: "verdict", ok: false }, 1],
  ["no pass", steps("a", 20), { run: "a", type: "verdict", ok: true }, 0],
  ["no word that the backlog has ended", steps("a", 20), { run: "a", type: "heartbeat", backlogSent: 1 }, 0],
  ["no huge event", [], step("a", 300_000), 0],
])("first goes %s", (_name, older, event, count) => {
  const spool = new Spool(null);
  const order = new SendOrder(spool);
  spool.add(linesOf(older));
  order.markNew(spool.add(linesOf([event])));
  const { first, backlog } = order.split();
  expect([first.length, [...backlog, ...first]]).toEqual([count, spool.list()]);
});

test("a live run that overtakes a backlog is told so first, once, and of its end last", () => {
  const spool = new Spool(null);
  const order = new SendOrder(spool);
  const eventsIn = (names) => names.flatMap((name) => spool.read(name)).map((line) => JSON.parse(line));
  spool.add(linesOf(steps("a", 20)));
  order.markNew(spool.add(linesOf([step("a"), { ...step("old"), source: "import" }])));
  const { first, backlog } = order.prepare();
  const [start, ...rest] = eventsIn(first);
  expect([start, rest.length]).toMatchObject([{ run: "a", type: "heartbeat", backlog: expect.any(Number) }, 2]);
  expect(eventsIn(backlog).slice(20)).toMatchObject([{ run: "a", backlogSent: start.backlog }]);
  expect(order.prepare().backlog).toEqual(backlog);
});

test("batches shrink on a slow link, grow on a fast one, and go on within a file after a failure", () => {
  const lines = linesOf(Array.from({ length: 300 }, (_, id) => ({ id, ...step("a", 3900) })));
  const [spool, batcher] = [{ read: () => lines }, new Batcher()];
  const sent = [];
  const sizes = [1000, 1000, 1000, 1000, 1000, 2000].map((tookMs) => {
    const [batch] = batcher.batches(spool, ["file"]);
    batcher.sent(batch, tookMs);
    sent.push(...batch.lines);
    return batch.lines.length;
  });
  // The smallest batch took a second too, so that second is the link's round trip.
  expect(sizes).toEqual([16, 8, 4, 8, 16, 32]);
  for (const batch of batcher.batches(spool, ["file"])) sent.push(...batch.lines);
  expect(sent).toEqual(lines);
});

test("after an outage, a receipt and a request pass the backlog, which follows gzipped", async () => {
  const [got, encodings] = [[], new Set()];
  let isDown = true;
  let letBacklogPass = () => {};
  const backlogMayPass = new Promise<void>((resolve) => {
    letBacklogPass = resolve;
  });
  const server = createServer(async (request, response) => {
    const [raw, encoding] = [await buffer(request), request.headers["content-encoding"]];
    if (isDown) return void response.writeHead(503).end();
    const body = JSON.parse(String(encoding ? gunzipSync(raw) : raw));
    if (body[0]?.id === "0") await backlogMayPass;
    if (body.length > 5) encodings.add(encoding);
    const sent = [body].flat().filter(({ type }) => type !== "heartbeat");
    got.push(...sent.map(({ id, title, aheadOfBacklog }) => id ?? (aheadOfBacklog && title)));
    response.end(JSON.stringify({ status: "pending", rejected: [], runs: [], warnings: [] }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const client = new Loopwatch({ url, token: "token", spool: false, onNotice() {} });
  const ids = Array.from({ length: 200 }, (_, id) => String(id));
  for (const id of ids) client.report({ id, ...step("a") });
  expect((await client.flush()).kind).toBe("away");

  isDown = false;
  client.report({ run: "a", id: "receipt", type: "receipt", of: "stop" });
  await client.run("a").request({ kind: "approval", title: "Go?" });
  expect([got.slice(-2), got.includes("0")]).toEqual([["receipt", "Go?"], false]);
  letBacklogPass();
  expect(await client.close({ timeoutMs: 60_000 })).toEqual({ kind: "sent" });
  expect([got.toSorted(), [...encodings]]).toEqual([[...ids, "receipt", "Go?"].sort(), ["gzip"]]);
});
