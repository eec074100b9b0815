import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { signIn } from "../support/api";
import { browserFor } from "../support/people";
import { startPostgres, unprivileged, withSql } from "../support/postgres";
import { end, freePort, until } from "../support/process";
import { available, daemonPath } from "../support/programs";
import { loggedErrors } from "../support/server";
import { decideAcross, hearsOthers, startServers, watchChanges } from "./support";

const program = daemonPath("pgbouncer");

/** With fewer connections than the servers open, so that a client's transactions land on different ones. */
async function startPooledPostgres(): Promise<string> {
  const postgres = await startPostgres();
  onTestFinished(postgres.dispose);
  const port = await freePort();
  const settings = path.join(postgres.folder, "pgbouncer.ini");
  const lines = [
    "[databases]",
    `postgres = host=127.0.0.1 port=${postgres.port} user=postgres`,
    "[pgbouncer]",
    "listen_addr = 127.0.0.1",
    `listen_port = ${port}`,
    "unix_socket_dir =",
    "auth_type = any",
    "pool_mode = transaction",
    "default_pool_size = 5",
    "server_round_robin = 1",
  ];
  fs.writeFileSync(settings, `${lines.join("\n")}\n`);
  const child = spawn(program, [settings], { ...unprivileged(), stdio: "ignore" });
  onTestFinished(() => void end(child, "SIGKILL"));
  const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
  await until(() => withSql(url, (sql) => sql.unsafe("select 1")).catch(() => null), "PgBouncer to start");
  return url;
}

test.runIf(available(program, "PgBouncer", "Get it with `apt-get install pgbouncer`."))(
  "through PgBouncer in transaction mode, with nothing set, servers find that LISTEN is deaf and lose nothing",
  async () => {
    const servers = await startServers(2, { databaseUrl: await startPooledPostgres() });
    const [one, other] = servers;
    const senders = Array.from({ length: 12 }, async (_, sender) => {
      for (let batch = 0; batch < 5; batch++) {
        const events = Array.from({ length: 20 }, (_, n) => ({ type: "message", text: `${sender} ${batch} ${n}` }));
        await servers[(sender + batch) % 2].send(`run-${sender % 3}`, ...events);
      }
    });
    await Promise.all([...senders, decideAcross(one, other, "there"), decideAcross(other, one, "back")]);
    for (const run of [0, 1, 2]) expect((await one.run(`run-${run}`)).eventCount).toBe(400);

    const browser = browserFor(other.url, (await signIn(one.url)).cookie);
    for (const page of ["/", "/history", "/insights", `/runs/${(await one.run("there")).id}`])
      expect((await browser.get(page)).status, page).toBe(200);

    await until(() => servers.every((server) => server.output().includes("LISTEN hears nothing")), "the self-test");
    expect(await hearsOthers(other)).toBe(false);
    const changed = await watchChanges(other.url);
    await one.ask("unannounced");
    await changed();
    expect(servers.flatMap(loggedErrors)).toEqual([]);
  },
);
