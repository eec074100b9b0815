import { expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";

const server = await serverForFile();
const { api } = server;

const auditOf = async (id) => (await api.owner.get(`audit?subject=${id}`)).body.items;

test("a request that expired while the server was down is audited once, and waited only until its expiry", async () => {
  const key = uniqueKey();
  const { id, expiresAt } = await api.ask(key, { expiresInSeconds: 60 });
  server.pass(5 * 3_600_000);
  await server.sweep();
  await server.sweep();
  expect(await api.request(id)).toMatchObject({ status: "expired", closedAt: expiresAt });
  expect((await api.run(key)).time.waitingMs).toBe(60_000);
  expect(await auditOf(id)).toMatchObject([
    { action: "request.expired", detail: { shown: { request: { title: "Push?" } } } },
  ]);
});

test.each([
  ["its agent", (_key, id) => api.agent.delete(`requests/${id}?reason=Not+needed`), "Not needed"],
  ["its run's finish", (key) => api.send(key, { type: "run.finished", outcome: "failed" }), "The run finished."],
])("a request that %s withdraws is audited once", async (_name, withdraw, reason) => {
  const key = uniqueKey();
  const { id } = await api.ask(key);
  await withdraw(key, id);
  await withdraw(key, id);
  expect(await auditOf(id)).toMatchObject([{ action: "request.withdrawn", detail: { reason } }]);
});
