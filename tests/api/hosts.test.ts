import { expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";

const server = await serverForFile();
const { api } = server;

const own = async (name: string, change: object = {}) => (await api.agent.post("host", { name, ...change })).body;
const standing = async (name: string, more = "") => (await api.agent.get(`host?name=${name}${more}`)).body;
const patch = (path: string, body: object) => api.owner.call("PATCH", path, body);

test("a host that nobody has heard of is at the desk", async () => {
  expect(await standing(uniqueKey("host"))).toMatchObject({ away: false, host: null, run: null, failures: [] });
});

test("an agent switches its own host, and a typed prompt does not undo the switch", async () => {
  const name = uniqueKey("host");
  await own(name, { away: true });
  expect(await own(name, { typed: true })).toMatchObject({ away: true, awayBy: "switch", project: "default" });
  expect((await api.owner.get("hosts")).body.items).toContainEqual(expect.objectContaining({ name, away: true }));
});

test("a reviewer's switch releases a hook that waits", async () => {
  const { id, name } = await own(uniqueKey("host"), { away: true });
  expect((await standing(name, "&wait=0.2")).away).toBe(true);
  const waiting = standing(name, "&wait=50");
  await patch(`hosts/${id}`, { away: false });
  expect((await waiting).away).toBe(false);
});

test("one switch reaches every host", async () => {
  const names = [uniqueKey("host"), uniqueKey("host")];
  for (const name of names) await own(name, { away: true });
  await patch("hosts", { away: false });
  for (const name of names) expect((await standing(name)).away).toBe(false);
});

test("a host goes away by itself without a typed prompt, and comes back with one", async () => {
  const { name } = await own(uniqueKey("host"), { awayAfterMinutes: 30 });
  server.pass(29 * 60_000);
  expect((await standing(name)).away).toBe(false);
  server.pass(60_000);
  expect((await standing(name)).host.awayBy).toBe("quiet");
  expect((await own(name, { typed: true })).away).toBe(false);
  expect((await own(name, { awayAfterMinutes: 0 })).awayAfterMinutes).toBeNull();
});

test("going away approves nothing", async () => {
  const request = await api.ask(uniqueKey());
  await own(uniqueKey("host"), { away: true });
  expect((await api.request(request.id)).status).toBe("pending");
});

test("the standing names what the run's latest verdict failed", async () => {
  const run = uniqueKey();
  const checks = [
    { name: "tests", ok: false, failing: ["login"] },
    { name: "lint", ok: true },
  ];
  await api.send(run, { type: "verdict", ok: false, checks });
  expect(await standing("desk", `&run=${run}`)).toMatchObject({
    run: { key: run },
    failures: [{ name: "tests", failing: ["login"] }],
  });
});

test("an agent token cannot list or switch other hosts, and an unknown host is not found", async () => {
  expect((await api.agent.get("hosts")).status).toBe(403);
  expect((await api.agent.call("PATCH", "hosts", { away: true })).status).toBe(403);
  expect((await patch("hosts/nowhere", { away: true })).status).toBe(404);
});
