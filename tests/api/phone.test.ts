import fs from "node:fs";
import path from "node:path";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { rowsOf } from "@/db/sql";
import { personByCookie } from "@/lib/server/access/sessions";
import { sendToServer } from "@/lib/server/phone/mailbox";
import { readChecklist } from "@/lib/server/screens/checklist";
import { signIn, signInBy, uniqueKey } from "../support/api";
import { ownerContext } from "../support/in-process/owner-context";
import { onPostgres, serverForTest } from "../support/in-process/server";
import { addPerson, browserFor, linkOf } from "../support/people";
import { addDestination, startReceiver } from "../support/receiver";
import { OWNER } from "../support/server";

type Server = Awaited<ReturnType<typeof serverForTest>>;

const ADDRESS = "https://loopwatch.example";
const SAVE = { kind: "save", address: { url: ADDRESS, fromTailscale: false, added: null } };
const IPHONE = { "user-agent": "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15" };

async function send(server: Server, request: object) {
  const reply = sendToServer(server.ctx.config.dataFolder, JSON.stringify(request), 120_000);
  await server.sweep();
  return JSON.parse(await reply);
}

const linkBase = async ({ api }: Server) => new URL((await api.ask(uniqueKey())).url).origin;

test("links, notifications, the origin check and the cookie follow a saved address, until it is forgotten", async () => {
  const receiver = await startReceiver();
  onTestFinished(receiver.close);
  const server = await serverForTest({ env: receiver.env });
  const inbox = receiver.inbox();
  const hook = await addDestination(server.url, inbox.url);
  const { cookie } = await signIn(server.url);
  const write = async () =>
    (await server.fetch("/api/v1/devices/pairings", { method: "POST", headers: { cookie, origin: ADDRESS } })).status;
  expect(await write()).toBe(403);

  await send(server, SAVE);
  await server.api.owner.post(`destinations/${hook.id}/test`);
  expect([await write(), await linkBase(server), (await inbox.json()).data.url]).toEqual([201, ADDRESS, `${ADDRESS}/`]);
  const isSecure = async (origin: string) =>
    /loopwatch\.session=.*Secure/.test(
      (await signInBy(server.url, "credentials", OWNER, { origin })).reply.headers.getSetCookie().join("\n"),
    );
  expect([await isSecure(ADDRESS), await isSecure(server.url)]).toEqual([true, false]);

  await send(server, { kind: "save", address: null });
  expect([await write(), await linkBase(server)]).toEqual([403, server.url]);
  const { items } = (await server.api.owner.get("audit?action=address.changed")).body;
  expect(items).toHaveLength(2);
});

test("the variable wins over a saved address", async () => {
  const server = await serverForTest({ env: { LOOPWATCH_PUBLIC_URL: "https://fixed.example" } });
  await send(server, SAVE);
  expect(await linkBase(server)).toBe("https://fixed.example");
});

test.runIf(onPostgres)("a server that is running and one that starts later have the same address", async () => {
  const first = await serverForTest();
  const running = await serverForTest({ databaseUrl: first.databaseUrl });
  await send(first, SAVE);
  await running.sweep();
  const later = await serverForTest({ databaseUrl: first.databaseUrl });
  expect([running.ctx.caller.baseUrl, later.ctx.caller.baseUrl]).toEqual([ADDRESS, ADDRESS]);
});

test("a pairing from the machine works once, and a bad or stale request does nothing", async () => {
  const server = await serverForTest();
  const person = await addPerson(server.url, "viewer");
  const pair = (fields) => signInBy(server.url, "pairing", fields);
  const { url, code } = await send(server, { kind: "pair", email: person.email });
  const { cookie } = await pair({ link: linkOf(url) });
  expect((await browserFor(server.url, cookie).get("me")).body.id).toBe(person.id);
  expect((await pair({ link: linkOf(url) })).cookie).toBe("");
  await person.browser.post("me/password", { current: person.password, password: "another password" });
  expect((await pair({ code })).cookie).toBe("");

  expect((await server.api.agent.post("devices/pairings")).status).toBe(403);
  expect(await send(server, { ...SAVE, address: { ...SAVE.address, url: "javascript:1" } })).toHaveProperty("error");
  const left = path.join(server.ctx.config.dataFolder, "phone", "left.request");
  fs.writeFileSync(left, JSON.stringify(SAVE));
  fs.utimesSync(left, 0, 0);
  expect((await send(server, { kind: "status" })).saved).toBeNull();
  expect(fs.readdirSync(path.dirname(left))).toEqual([]);
});

async function checklistOf({ ctx }: Server, cookie: string) {
  const steps = await readChecklist({ ...ctx, caller: await personByCookie(ctx, new Headers({ cookie })) });
  return steps && Object.keys(steps).filter((step) => steps[step]);
}

const report = ({ api }: Server, harness: string, ...more: object[]) =>
  api.send(uniqueKey(), { type: "run.started", harness }, ...more);

test("the checklist ticks what has happened, and stays away once it is done", async () => {
  const receiver = await startReceiver();
  onTestFinished(receiver.close);
  const server = await serverForTest({ env: receiver.env });
  const { cookie } = await signIn(server.url);
  const done = () => checklistOf(server, cookie);
  expect(await done()).toEqual([]);
  expect(await checklistOf(server, (await addPerson(server.url, "reviewer")).cookie)).toBeNull();
  await report(server, "loopwatch verify");
  expect(await done()).toEqual([]);
  await report(server, "codex");
  expect(await done()).toEqual(["agent"]);
  await report(server, "codex", { type: "verdict", ok: false });
  expect(await done()).toEqual(["agent", "check"]);

  const phone = browserFor(server.url, (await signInBy(server.url, "credentials", OWNER, IPHONE)).cookie);
  await phone.call("PUT", "me/push", receiver.device([500]).subscription);
  await phone.post("me/push/test");
  expect(await done()).toEqual(["agent", "check", "phone"]);
  await phone.post("me/push/test");
  expect(await done()).toBeNull();
  await phone.delete("me/push");
  expect(await done()).toBeNull();
});

test("an upgraded installation has the checklist only if no agent had reported, and an owner can hide it", async () => {
  const server = await serverForTest();
  const { cookie } = await signIn(server.url);
  const asUpgraded = () => server.query(sql`delete from loopwatch.settings where key = 'checklist.offered'`);
  await asUpgraded();
  expect(await checklistOf(server, cookie)).toEqual([]);
  await report(server, "codex");
  expect(await checklistOf(server, cookie)).toEqual(["agent"]);

  const other = await addPerson(server.url, "owner");
  await other.browser.delete("me/checklist");
  expect([await checklistOf(server, other.cookie), await checklistOf(server, cookie)]).toEqual([null, ["agent"]]);
  await asUpgraded();
  expect(await checklistOf(server, cookie)).toBeNull();
});

test("the checklist looks for a verdict only in the latest runs, and by index", async () => {
  const server = await serverForTest();
  const ctx = await ownerContext(server);
  await readChecklist(ctx);
  await report(server, "codex");
  await server.api.send("old", { type: "run.started", source: "import" });
  await server.query(sql`
    insert into loopwatch.run_log (run_id, id, at, seq, n, received_at, origin, type, body)
    select id, n, n, 0, n, n, 'event', case when key = 'old' and n % 4 = 0 then 'verdict' else 'usage' end, '{}'
    from loopwatch.runs, generate_series(10, 2000) as n`);
  await server.query(sql`
    insert into loopwatch.runs (project_id, key, watched)
    select project_id, n, true from loopwatch.runs, generate_series(1, 1000) as n where key = 'old'`);
  await server.query(sql`analyze loopwatch.runs, loopwatch.run_log`);
  const counted = sql`
    select sum(pg_stat_get_xact_numscans(oid) + pg_stat_get_xact_tuples_returned(oid))::int as n
    from pg_class where relname like 'run_log%'`;

  await ctx.db.transaction(async (db) => {
    const scansAndRows = async () => (await rowsOf(db, counted))[0].n;
    const before = await scansAndRows();
    expect(await readChecklist({ ...ctx, db })).toMatchObject({ agent: true, check: false });
    expect((await scansAndRows()) - before).toBeLessThanOrEqual(200);
  });
});
