import { expect, test } from "vitest";
import { callerFor, callerWith } from "../support/api";
import { serverForTest } from "../support/in-process/server";

const TOKEN = "metrics-token-for-the-tests-only";

test("metrics are off until they have a token", async () => {
  const { api } = await serverForTest();
  expect((await api.owner.get("/api/metrics")).body).toMatchObject({ status: 404, code: "metrics_off" });
});

test("metrics take only their own token, count what happened, and hold nothing that an agent wrote", async () => {
  const server = await serverForTest({ env: { LOOPWATCH_METRICS_TOKEN: TOKEN } });
  const own = server.api;
  const scraper = callerFor(server.url, TOKEN);
  for (const caller of [callerWith(server.url, {}), own.agent, own.owner])
    expect((await caller.get("/api/metrics")).status).toBe(401);
  expect((await scraper.get("runs")).status).toBe(401);

  await own.send("zebra-run", { type: "run.started", title: "zebra", model: "zebra" });
  const [first] = [await own.ask("zebra-run", { title: "zebra 1" }), await own.ask("zebra-run", { title: "zebra 2" })];
  await own.decide(first.id);
  await own.agent.get("requests/zebra");
  await own.agent.get("/api/zebra");

  const { text, headers } = await scraper.get("/api/metrics");
  expect(headers.get("content-type")).toContain("text/plain; version=0.0.4");
  expect(text.split("\n")).toEqual(
    expect.arrayContaining([
      "loopwatch_database_up 1",
      "loopwatch_pending_requests 1",
      'loopwatch_runs{state="waiting"} 1',
      'loopwatch_runs{state="stuck"} 0',
      'loopwatch_http_responses_total{route="POST /api/v1/requests",status="201"} 2',
      'loopwatch_http_responses_total{route="GET /api/v1/requests/{id}",status="404"} 1',
      'loopwatch_http_duration_seconds_count{route="POST /api/v1/requests/{id}/decision"} 1',
      expect.stringMatching(/^process_resident_memory_bytes \d+$/),
    ]),
  );
  expect(text).not.toMatch(new RegExp(`zebra|${first.id}`));
});
