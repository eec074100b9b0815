// Next gives the start-up code and each route a copy of the server's modules. These tests need the copies to act as one.

import { afterAll, expect, test } from "vitest";
import { AGENT_ROUTES } from "@/app/agent-routes";
import { allOperations } from "@/lib/protocol/operations/all";
import { apiOf, callerFor, callerWith, uniqueKey } from "../support/api";
import { filled } from "../support/app-files";
import { exportOf, verifyText } from "../support/audit";
import { addPerson, addProject, openStream } from "../support/people";
import { until } from "../support/process";
import { addDestination, startReceiver } from "../support/receiver";
import { startOwnServer } from "../support/shared";

const METRICS_TOKEN = "metrics-token-for-the-tests-only";
const server = await startOwnServer({ env: { LOOPWATCH_METRICS_TOKEN: METRICS_TOKEN } });
afterAll(server.dispose);
const { url } = server;
const api = apiOf(url);

test("Next leads every operation to its own route, and one registry counts them all", async () => {
  const operations = Object.values(allOperations);
  for (const { method, path, access } of operations) {
    const { status } = await callerWith(url, {}).call(method, filled(path), method === "GET" ? undefined : {});
    if (access.includes("anyone")) expect(status, path).toBeOneOf([200, 401, 422]);
    else expect(status, `${method} ${path}`).toBe(401);
  }
  expect((await api.agent.get("/api/nothing")).body.code).toBe("no_such_route");
  const { text } = await callerFor(url, METRICS_TOKEN).get("/api/metrics");
  for (const { method, path } of operations.filter(({ path }) => path.startsWith("/api/v1/")))
    expect(text).toContain(`loopwatch_http_responses_total{route="${method} ${path}"`);
});

test.each(Object.keys(AGENT_ROUTES))(
  "%s is answered before Next, with the headers that Next would add",
  async (name) => {
    const [method = "", path = ""] = name.split(" ");
    const nobody = callerWith(url, {});
    const [direct, routed] = [await nobody.call(method, path), await nobody.get("runs")];
    // Next names its router's headers in `Vary`.
    expect([direct.status, direct.headers.has("vary"), routed.headers.has("vary")]).toEqual([401, false, true]);
    const differing = ["vary", "date", "content-type", "content-encoding", "content-length", "transfer-encoding"];
    const rest = ({ headers }: typeof direct) => [...headers].filter(([header]) => !differing.includes(header));
    expect(rest(direct)).toEqual(rest(routed));
  },
);

test("a decision ends a wait, and removing a person ends their stream", async () => {
  const { id } = await api.ask(uniqueKey());
  const waiting = api.agent.get(`requests/${id}?wait=55`);
  await until(async () => (await api.request(id)).lastPolledAt);
  await api.decide(id);
  expect((await waiting).body.status).toBe("decided");

  const person = await addPerson(url, "viewer");
  const stream = await openStream(url, { cookie: person.cookie });
  await api.owner.delete(`people/${person.id}`);
  expect(await stream.ended).toContain("event: ping");
});

test("the server's own timers expire a request, find a silent run, and send word of it", async ({ onTestFinished }) => {
  const receiver = await startReceiver();
  onTestFinished(receiver.close);
  const [own, inbox] = [await addProject(url), receiver.inbox()];
  await addDestination(url, inbox.url, { project: own.project });
  await own.send("quiet", { type: "run.started", quietSeconds: 1 });
  const { id } = await api.ask(uniqueKey(), { expiresInSeconds: 1 });
  expect((await api.agent.get(`requests/${id}?wait=55`)).body.status).toBe("expired");
  expect((await inbox.json()).type).toBe("run.stuck");
});

test("an export is streamed whole, and `audit verify` answers with its exit code", async () => {
  const exported = await exportOf(url);
  expect(verifyText(exported)).toEqual({ code: 0, said: expect.stringContaining("Intact") });
  expect(verifyText(exported.slice(1)).code).toBe(1);
  expect(verifyText(exported, "--key", "abc").code).toBe(2);
});
