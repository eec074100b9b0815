import { once } from "node:events";
import http from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { exportOf, verifyText } from "../support/audit";
import { withSql } from "../support/postgres";
import { until } from "../support/process";
import { AGENT_TOKEN } from "../support/server";
import { readAll } from "./support/judge";
import { underLoad } from "./support/load";
import { replaySpools } from "./support/replay";
import { canMount, onPostgres, seeded, TIMES } from "./support/settings";
import { type Site, startSite } from "./support/site";

// One installation goes through every fault in turn, and the last two tests judge its whole history.
let site: Site;
beforeAll(async () => {
  site = await startSite();
});
afterAll(() => site?.dispose());

const health = () => site.api.agent.get("/api/health").then(({ status }) => status, String);

test(`kill -9, ${TIMES.kills} times`, () =>
  underLoad(site, async ({ flowing, raiseNotice }) => {
    for (let kill = 0; kill < TIMES.kills; kill++) {
      await raiseNotice();
      await flowing();
      await site.server.restart();
    }
  }));

test("SIGTERM answers the requests in flight, and exits with 0", () =>
  underLoad(site, async ({ flowing, raiseNotice }) => {
    async function beginUpload(run: string) {
      const headers = { authorization: `Bearer ${AGENT_TOKEN}`, expect: "100-continue" };
      const upload = http.request(`${site.server.url}/api/v1/events`, { method: "POST", headers, agent: false });
      const reply = once(upload, "response").then(([response]) => response.resume().statusCode, String);
      await once(upload, "continue");
      upload.write(`{"run": "${run}", `);
      return { reply, finish: () => upload.end('"type": "heartbeat"}') };
    }
    for (let stop = 0; stop < TIMES.stops; stop++) {
      await raiseNotice();
      await flowing();
      const run = uniqueKey();
      const [slow, stalled] = [await beginUpload(run), await beginUpload(run)];
      const began = performance.now();
      const exit = site.server.stop();
      await until(async () => (await health()) !== 200, "new connections to be refused");
      slow.finish();
      const outcome = await Promise.all([slow.reply, stalled.reply, exit]);
      console.log(`Stopped in ${Math.round(performance.now() - began)} ms, with one upload that never ends.`);
      await site.server.start();
      expect(outcome).toEqual([200, 503, 0]);
      expect(await site.api.run(run)).toMatchObject({ eventCount: 1 });
    }
  }));

test("replies that are dropped after the commit", () =>
  underLoad(site, async ({ watch, raiseNotice }) => {
    const random = seeded("drops");
    const kinds = [/\/events$/, /\/requests$/, /\/decision$/, /\?wait=/];
    const dropped: string[] = [];
    watch.dropsReply = (path) => random() < 0.3 && dropped.push(path) > 0;
    await raiseNotice();
    const isEnough = () =>
      dropped.length >= TIMES.drops && kinds.every((kind) => dropped.some((one) => kind.test(one)));
    await until(isEnough, "replies of each kind to be dropped", 300_000);
    watch.dropsReply = () => false;
  }));

test.runIf(onPostgres)(`Postgres stops or crashes, ${TIMES.restarts} times`, () =>
  underLoad(site, async ({ watch, flowing, raiseNotice }) => {
    for (let restart = 0; restart < TIMES.restarts; restart++) {
      await raiseNotice();
      await flowing();
      const before = watch.unavailable;
      await site.cluster?.stop(restart % 2 ? "SIGQUIT" : "SIGINT");
      await until(() => watch.unavailable > before, "a 503");
      expect(await health()).toBe(503);
      await site.cluster?.start();
    }
  }),
);

test.runIf(onPostgres)(`Postgres's connections are cut, ${TIMES.cuts} times`, () =>
  underLoad(site, async ({ flowing, raiseNotice }) => {
    const random = seeded("cuts");
    await withSql(site.server.databaseUrl ?? "", async (sql) => {
      for (let cut = 0; cut < TIMES.cuts; cut++) {
        if (cut % 4 === 0) await raiseNotice().then(flowing);
        await sql`select pg_terminate_backend(pid) from pg_stat_activity where application_name = 'loopwatch'`;
        await sleep(random() * 300);
      }
    });
  }),
);

test.runIf(canMount)("the disk fills up, and room is made again", () =>
  underLoad(site, async ({ watch, raiseNotice }) => {
    await raiseNotice();
    site.disk.fill();
    await until(() => watch.unavailable >= 5, "several 503s", 120_000).finally(site.disk.free);
    // Postgres gives up if the write that fails is to its log.
    if (site.cluster?.hasEnded()) await site.cluster.start();
    expect(site.server.hasEnded()).toBe(false);
  }),
);

test.runIf(onPostgres)(`${TIMES.spools} spools are replayed at once, during a rebuild, while a run is locked`, () =>
  underLoad(site, (load) => replaySpools(site, load)),
);

test("every request that stayed pending was notified, under one message id", async () => {
  const messagesAbout = (id: string) =>
    new Set(site.inbox.got.filter(({ body }) => body.includes(id)).map(({ headers }) => headers["webhook-id"]));
  await until(() => site.unanswered.every((id) => messagesAbout(id).size > 0), "the notifications", 120_000);
  expect(site.unanswered.map((id) => messagesAbout(id).size)).toEqual(site.unanswered.map(() => 1));
  expect(site.unanswered).not.toEqual([]);
});

test("the audit chain verifies, and holds each decision once", async () => {
  expect(verifyText(await exportOf(site.server.url))).toMatchObject({ code: 0 });
  const decided = (await readAll(site, "audit")).filter(({ action }) => action === "request.decided");
  expect(decided.map(({ subject }) => subject).sort()).toEqual(site.decided.toSorted());
  console.log({ ...site.tally, decisions: decided.length, notifications: site.unanswered.length });
});
