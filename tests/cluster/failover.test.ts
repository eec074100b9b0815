import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Loopwatch } from "@/lib/sdk";
import { startPostgres, unprivileged, withSql } from "../support/postgres";
import { CLI, end, freePort, removeFolder, tempFolder, until } from "../support/process";
import { postgresBin } from "../support/programs";
import { AGENT_TOKEN, loggedErrors } from "../support/server";
import { decideAcross, hearsOthers, startServers } from "./support";

/** A streaming standby, which has each commit before the primary acknowledges it. */
async function startStandby(primary: string) {
  const [folder, port, user] = [tempFolder("standby"), await freePort(), unprivileged()];
  if (user.uid !== undefined) fs.chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, stdio: "ignore" } as const;
  execFileSync(path.join(postgresBin(), "pg_basebackup"), ["-d", primary, "-D", folder, "-RN", "-c", "fast"], options);
  const flags = ["-D", folder, "-p", `${port}`, "-h", "127.0.0.1", "-k", "", "-c", "max_connections=200", "-F"];
  const child = spawn(path.join(postgresBin(), "postgres"), flags, options);
  onTestFinished(async () => {
    await end(child, "SIGQUIT");
    removeFolder(folder);
  });
  await withSql(primary, async (sql) => {
    await sql`alter system set synchronous_standby_names = '*'`;
    await sql`select pg_reload_conf()`;
    await until(
      async () => (await sql`select 1 from pg_stat_replication where sync_state = 'sync'`).length,
      "the standby",
    );
  });
  return {
    port,
    promote: () => withSql(`postgres://postgres@127.0.0.1:${port}/postgres`, (sql) => sql`select pg_promote()`),
  };
}

/** The way to the primary. Once cut it swallows everything and closes nothing, like a machine that lost power. */
async function startCable(port: number) {
  const sockets: net.Socket[] = [];
  let cut = false;
  const relay = net.createServer({ allowHalfOpen: true }, (near) => {
    sockets.push(near.on("error", () => {}));
    if (cut) return;
    const far = net.connect(port, "127.0.0.1").on("error", () => {});
    sockets.push(far);
    near.pipe(far).pipe(near);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    relay.close();
    for (const socket of sockets) socket.destroy();
  });
  return {
    port: (relay.address() as net.AddressInfo).port,
    cut() {
      cut = true;
      for (const socket of sockets) socket.unpipe();
    },
  };
}

test.each(["stops", "goes silent"])("when the primary %s and its standby is promoted, all carries on", async (fate) => {
  const primary = await startPostgres();
  onTestFinished(primary.dispose);
  const [standby, cable] = [await startStandby(primary.url), await startCable(primary.port)];
  // Listed first, the standby must be passed over. Listed first, a silent primary costs each new connection a timeout.
  const hosts = fate === "stops" ? [standby.port, primary.port] : [cable.port, standby.port];
  const databaseUrl = `postgres://postgres@${hosts.map((port) => `127.0.0.1:${port}`)}/postgres?query_timeout=5`;
  const [server] = await startServers(1, { databaseUrl });
  const client = new Loopwatch({ url: server.url, token: AGENT_TOKEN, spool: false, onNotice: () => {} });
  onTestFinished(() => client.close());
  const run = client.run("through");
  const answer = run.ask({ kind: "approval", title: "Go on?" });
  const { id } = await until(async () => (await server.pending("through"))[0]);
  const before = await server.decide((await server.ask("before")).id);
  await server.send("through", { type: "message", text: "before" });

  if (fate === "goes silent") cable.cut();
  await primary.stop();
  run.report({ type: "message", text: "during" });
  expect((await server.agent.get("/api/health")).status).toBe(503);
  await standby.promote();

  await until(async () => {
    const { status } = await server.owner.post(`requests/${id}/decision`, { outcome: "approved" });
    expect([200, 503]).toContain(status);
    return status === 200;
  }, "the decision to be taken");
  expect(await answer).toMatchObject({ outcome: "approved" });
  await until(async () => (await client.flush()).kind === "sent");
  expect((await server.request(before.id)).decision).toEqual(before.decision);
  const messages = (await server.events("through")).filter(({ type }) => type === "message");
  expect(messages.map(({ text }) => text)).toEqual(["before", "during"]);
  await until(() => hearsOthers(server), "LISTEN to work again");
  await decideAcross(server, server, "after");

  const file = path.join(server.home, "audit.jsonl");
  fs.writeFileSync(file, (await server.owner.get("audit/export")).text);
  execFileSync(process.execPath, [CLI, "audit", "verify", file], { env: server.env, stdio: "pipe" });
  expect(loggedErrors(server)).toEqual([]);
});
