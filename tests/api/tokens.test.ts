import { sql } from "drizzle-orm";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { callerFor, uniqueKey } from "../support/api";
import { auditOf } from "../support/audit";
import { onPostgres, serverForFile } from "../support/in-process/server";
import { addPerson, addProject, openStream } from "../support/people";
import { until } from "../support/process";
import { OWNER } from "../support/server";

const server = await serverForFile();
const { api } = server;

const { url, owner } = api;
const listed = async (id: string) =>
  (await owner.get("tokens?limit=1000")).body.items.find((token: { id: string }) => token.id === id);

test("a token is shown once, listed with its last use, and gone when revoked", async () => {
  const { project, token, tokenId, agent } = await addProject(url);
  expect(await listed(tokenId)).toMatchObject({ name: "agent", project, person: null, lastUsedAt: null });
  await agent.get("runs");
  expect((await listed(tokenId)).lastUsedAt).toMatch(/^\d{4}-/);
  for (const path of ["tokens?limit=1000", "audit/export"]) expect((await owner.get(path)).text).not.toContain(token);

  for (const _again of [1, 2]) expect((await owner.delete(`tokens/${tokenId}`)).status).toBe(200);
  expect((await agent.get("runs")).status).toBe(401);
  expect(await listed(tokenId)).toBeUndefined();
  expect(await auditOf(url, tokenId)).toEqual([
    `${OWNER.email} made the agent token “agent” for ${project}.`,
    `${OWNER.email} revoked the agent token “agent” for ${project}.`,
  ]);
});

test("anyone but an owner sees and revokes only their own tokens", async () => {
  const [reviewer, project] = [await addPerson(url, "reviewer"), await addProject(url)];
  const owners = (await owner.post("tokens", { name: "spare" })).body;
  expect((await reviewer.caller.get("tokens")).body.items).toMatchObject([{ id: reviewer.tokenId }]);
  for (const id of [project.tokenId, owners.id, "nonsense"])
    expect((await reviewer.caller.delete(`tokens/${id}`)).status).toBe(404);
  expect((await reviewer.caller.delete(`tokens/${reviewer.tokenId}`)).status).toBe(200);
  expect((await reviewer.caller.get("me")).status).toBe(401);
});

test("the database holds no token, link or password", async () => {
  const person = await addPerson(url, "viewer");
  const invitation = (await owner.post("invitations", { email: `${uniqueKey()}@example.com`, role: "viewer" })).body;
  const [row] = await server.query(sql`select concat(
      (select json_agg(t) from loopwatch.tokens t), (select json_agg(p) from loopwatch.people p),
      (select json_agg(i) from loopwatch.invitations i), (select json_agg(d) from loopwatch.audit_details d)) as stored`);
  expect(row?.stored).toContain(person.tokenId);
  for (const secret of [person.token, person.password, invitation.url.split("/").at(-1)])
    expect(row?.stored).not.toContain(secret);
});

// On Postgres the waits are held by a second server that hears no NOTIFY, so only the shared poll can end them.
describe("what is open", async () => {
  const deaf = { databaseUrl: server.databaseUrl, env: { LOOPWATCH_PG_NOTIFY: "0" } };
  const holder = onPostgres ? (await serverForFile(deaf)).url : url;

  // These waits never run out, so that running out cannot pass for being ended.
  beforeEach(() => {
    const realSetTimeout = setTimeout;
    const timers = vi
      .spyOn(globalThis, "setTimeout")
      .mockImplementation((callback, ms, ...rest) => realSetTimeout(ms === 55_000 ? () => {} : callback, ms, ...rest));
    return () => {
      const delays = timers.mock.calls.map(([, ms]) => ms);
      timers.mockRestore();
      expect(delays).toContain(55_000);
    };
  });

  async function waitingAgent() {
    const project = await addProject(url);
    const { id } = await project.ask("run");
    const agent = callerFor(holder, project.token);
    const waits = [agent.get("directives?run=run&wait=55"), agent.get(`requests/${id}?wait=55`)];
    await until(async () => (await project.request(id)).lastPolledAt, "the wait to open");
    return { ...project, id, statuses: async () => (await Promise.all(waits)).map(({ status }) => status) };
  }

  test("ends when its token is revoked, and other tokens' waits go on", async () => {
    const [revoked, kept] = [await waitingAgent(), await waitingAgent()];
    await owner.delete(`tokens/${revoked.tokenId}`);
    expect(await revoked.statuses()).toEqual([401, 401]);
    await kept.decide(kept.id);
    await kept.direct("run", { kind: "pause" });
    expect(await kept.statuses()).toEqual([200, 200]);
  });

  test("never gets a decision that was made after the revocation", async () => {
    const waiting = await waitingAgent();
    await owner.delete(`tokens/${waiting.tokenId}`);
    await waiting.decide(waiting.id);
    expect(await waiting.statuses()).toEqual([401, 401]);
  });

  test("ends when its project is deleted", async () => {
    const waiting = await waitingAgent();
    await owner.delete(`projects/${waiting.project}`);
    expect(await waiting.statuses()).toEqual([401, 401]);
  });

  test("ends when its person is removed, by token and by cookie", async () => {
    const { id, token, cookie } = await addPerson(url, "viewer");
    const wait = callerFor(holder, token).get(`directives?run=${uniqueKey()}&wait=55`);
    const streams = [
      await openStream(holder, { cookie }),
      await openStream(holder, { authorization: `Bearer ${token}` }),
    ];
    await owner.delete(`people/${id}`);
    expect((await wait).status).toBe(401);
    for (const { ended } of streams) expect(await ended).toContain("event: ping");
  });
});
