import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { LIMITS } from "@/lib/protocol/limits";
import { uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";
import { until } from "../support/process";
import { AGENT_TOKEN } from "../support/server";

const { url, api, ctx } = await serverForFile();
const headers = { authorization: `Bearer ${AGENT_TOKEN}` };

test("after a body is refused halfway, the same connection takes the next event", async () => {
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  onTestFinished(() => agent.destroy());
  const post = async (body: string | Buffer) => {
    const request = http.request(`${url}/api/v1/events`, { method: "POST", headers, agent });
    // With no length given, so that the server has to count.
    request.write(body);
    const [reply] = await once(request.end(), "response");
    return { port: reply.socket.localPort, status: reply.statusCode, body: JSON.parse(await text(reply)) };
  };
  const [refused, taken] = await Promise.all([
    post(Buffer.alloc(LIMITS.bodyBytes + 1024 * 1024, " ")),
    post(JSON.stringify({ run: uniqueKey(), type: "run.started" })),
  ]);
  expect(refused).toMatchObject({ status: 413, body: { code: "too_large" } });
  expect(taken).toMatchObject({ status: 200, port: refused.port, body: { accepted: 1 } });
});

test("nothing is stored of a body that breaks off", async () => {
  const admit = vi.spyOn(ctx.scheduler, "admit");
  onTestFinished(() => admit.mockRestore());
  const run = uniqueKey();
  const request = http.request(`${url}/api/v1/events`, { method: "POST", headers }).on("error", () => {});
  request.write(`${JSON.stringify({ run, type: "run.started" })}\n`);
  await until(() => admit.mock.results.length > 0);
  request.destroy();
  await expect(admit.mock.results[0]?.value).rejects.toMatchObject({ code: "incomplete_body" });
  expect(await api.run(run)).toBeUndefined();
});

test("a wait ends when its caller hangs up", async () => {
  const leave = vi.fn();
  const watch = vi.spyOn(ctx.bus, "watch").mockReturnValue(leave);
  onTestFinished(() => watch.mockRestore());
  const request = http.get(`${url}/api/v1/directives?run=${uniqueKey()}&wait=55`, { headers }).on("error", () => {});
  await until(() => watch.mock.calls.length > 0);
  request.destroy();
  await vi.waitFor(() => expect(leave).toHaveBeenCalledTimes(watch.mock.calls.length), { timeout: 20_000 });
});
