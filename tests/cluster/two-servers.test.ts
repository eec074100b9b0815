import fs from "node:fs";
import path from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { Loopwatch } from "@/lib/sdk";
import { apiOf, signIn } from "../support/api";
import { hasNginx, startNginx } from "../support/nginx";
import { browserFor, openStream } from "../support/people";
import { createDatabase, startPostgres, withSql } from "../support/postgres";
import { ROOT, until } from "../support/process";
import { AGENT_TOKEN, loggedErrors } from "../support/server";
import { decideAcross, hearsOthers, startServers, watchChanges } from "./support";

const postgres = await startPostgres();
afterAll(postgres.dispose);

test("servers that start together migrate once, and share sign-ins, decisions, changes and sign-outs", async () => {
  const databaseUrl = await createDatabase(postgres.url);
  // The migration's lock is held until all three wait for it, so that they really do race.
  const { starting } = await withSql(databaseUrl, (sql) =>
    sql.begin(async (gate) => {
      await gate`select pg_advisory_xact_lock(48480001)`;
      const starting = startServers(3, { databaseUrl });
      await until(async () => (await gate`select 1 from pg_locks where not granted`).length === 3, "all to wait");
      return { starting };
    }),
  );
  const [one, other, third] = await starting;
  const [counts] = await withSql(
    databaseUrl,
    (sql) => sql`select (select count(*)::int from loopwatch.migrations) as migrations,
      (select count(*)::int from loopwatch.people) as people, (select count(*)::int from loopwatch.projects) as projects`,
  );
  const migrations = fs.readdirSync(path.join(ROOT, "db/migrations")).filter((file) => file.endsWith(".sql")).length;
  expect(counts).toEqual({ migrations, people: 1, projects: 1 });

  await until(() => hearsOthers(third), "the self-test of LISTEN");
  const changed = await watchChanges(third.url);
  await decideAcross(one, other, "across");
  await changed();

  const { cookie } = await signIn(one.url);
  const stream = await openStream(other.url, { cookie });
  const browser = browserFor(third.url, cookie);
  await browser.delete(`devices/${(await browser.get("devices")).body.items[0].id}`);
  await stream.ended;
  expect([one, other, third].flatMap(loggedErrors)).toEqual([]);
});

test.runIf(hasNginx())("behind nginx, killing either server loses no event and no decision", async () => {
  const servers = await startServers(2, { databaseUrl: await createDatabase(postgres.url) });
  const upstream = /upstream loopwatch \{[^}]+\}/.exec(
    fs.readFileSync(path.join(ROOT, "docs/reference/server.md"), "utf8"),
  )[0];
  const http = upstream.replace(/10\.0\.0\.(\d):4848/g, (_, n) => `127.0.0.1:${servers[n - 1].port}`);
  const nginx = await startNginx({ http, location: "proxy_pass http://loopwatch; proxy_http_version 1.1;" });
  onTestFinished(nginx.dispose);
  const front = apiOf(`http://127.0.0.1:${nginx.port}`);
  const client = new Loopwatch({ url: front.url, token: AGENT_TOKEN, spool: false, onNotice: () => {} });
  onTestFinished(() => client.close());

  for (const [round, victim] of servers.entries()) {
    const key = `round-${round}`;
    const run = client.run(key);
    // Several, so that some wait on each server.
    const answers = [1, 2, 3, 4, 5, 6].map((n) => run.ask({ kind: "approval", title: `Step ${n}?` }));
    await until(async () => (await front.pending(key)).filter(({ lastPolledAt }) => lastPolledAt).length === 6);
    const texts = Array.from({ length: 200 }, (_, n) => `message ${n}`);
    for (const text of texts) run.report({ type: "message", text });
    const flushing = client.flush();
    await victim.kill();

    for (const { id, title } of await front.pending(key)) await front.decide(id, { outcome: "approved", note: title });
    expect(await Promise.all(answers)).toMatchObject(
      answers.map((_, n) => ({ outcome: "approved", note: `Step ${n + 1}?` })),
    );
    await flushing;
    await until(async () => (await client.flush()).kind === "sent");
    expect((await front.events(key)).filter(({ type }) => type === "message").map(({ text }) => text)).toEqual(texts);
    if (round === 0) await victim.start();
  }
  expect((await front.owner.get("audit?action=request.decided")).body.items).toHaveLength(12);
  expect(servers.flatMap(loggedErrors)).toEqual([]);
});
