// Events are taken on a token from memory. On Postgres they go to a second server, which hears nothing from the first.
import path from "node:path";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test, vi } from "vitest";
import { readMigrations } from "@/db/migrate";
import { restoreBackup } from "@/lib/server/backup/restore";
import { writeBackup } from "@/lib/server/backup/write";
import { apiOf, uniqueKey } from "../support/api";
import { onPostgres, serverForFile, serverForTest } from "../support/in-process/server";
import { addProject } from "../support/people";
import { removeFolder, tempFolder } from "../support/process";
import { MIGRATIONS } from "../support/template";

const server = await serverForFile();
const deaf = { databaseUrl: server.databaseUrl, env: { LOOPWATCH_PG_NOTIFY: "0" } };
const taker = onPostgres ? await serverForFile(deaf) : server;
const { owner } = server.api;

const note = (run: string) => ({ run, type: "message", text: "Still here" });
const countEvents = () => server.query(sql`select count(*)::int from loopwatch.run_log where origin = 'event'`);

/** An agent whose token the server remembers, with a run of its own and one that another token began. */
async function rememberedAgent() {
  const { project, token, tokenId } = await addProject(server.url);
  const other = (await owner.post(`projects/${project}/tokens`, { name: "other" })).body.token;
  const api = apiOf(taker.url, token);
  await apiOf(taker.url, other).send("theirs", { type: "run.started" });
  await api.send("own", { type: "run.started" });
  return { ...api, project, tokenId };
}

test("a remembered token is not looked up for an event, until its last use is due to be noted", async () => {
  const { send, tokenId } = await rememberedAgent();
  const statements = vi.spyOn(taker.ctx.db._.session, "prepareQuery");
  onTestFinished(() => statements.mockRestore());
  await send("own", note("own"));
  expect(statements.mock.calls.filter(([query]) => query.sql.includes('"tokens"'))).toEqual([]);
  expect((await send("theirs", note("theirs"))).accepted).toBe(1);

  const lastUse = () => server.query(sql`select last_used_at::text from loopwatch.tokens where id = ${tokenId}`);
  const before = await lastUse();
  taker.pass(61_000);
  await send("own", note("own"));
  expect(await lastUse()).not.toEqual(before);
});

test.each([
  ["an event of its own run", note("own")],
  ["an event of another token's run", note("theirs")],
  ["an event of a new run", note("new")],
  ["events of several runs", [note("own"), note("theirs")]],
  ["no events", []],
  ["a bad event", { run: "own" }],
  ["torn gzip", Buffer.from([0x1f, 0x8b])],
])("%s gets a 401 straight after the token is revoked, or its project deleted", async (_name, body) => {
  const [revoked, deleted] = [await rememberedAgent(), await rememberedAgent()];
  await owner.delete(`tokens/${revoked.tokenId}`);
  await owner.delete(`projects/${deleted.project}`);
  const before = await countEvents();
  for (const { agent } of [revoked, deleted]) expect((await agent.post("events", body)).status).toBe(401);
  expect(await countEvents()).toEqual(before);
});

test("after a restore, a token is what the backup says it is", async () => {
  const folder = tempFolder();
  onTestFinished(() => removeFolder(folder));
  const file = path.join(folder, "backup");
  await writeBackup(server.ctx.db, file);
  const target = await serverForTest();
  const gone = await addProject(target.url);
  // Both installations were given the same first token, which each stored under an id of its own.
  for (const api of [target.api, gone]) await api.send("before", { type: "run.started" });
  await restoreBackup(target.ctx, file, readMigrations(MIGRATIONS), true);

  expect((await gone.agent.post("events", note("before"))).status).toBe(401);
  const key = uniqueKey();
  await target.api.send(key, { type: "run.started" });
  expect(await target.api.events(key)).toHaveLength(1);
});
