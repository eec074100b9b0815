import fs from "node:fs";
import { sql } from "drizzle-orm";
import { afterAll, expect, test } from "vitest";
import { readConfig } from "@/lib/server/platform/config";
import { openDatabase } from "@/lib/server/platform/open-database";
import { selfSigned } from "../support/certificate";
import { startPostgres, unprivileged, withSql } from "../support/postgres";
import { until } from "../support/process";

const cluster = await startPostgres();
afterAll(() => cluster.dispose());
const { key, cert } = selfSigned(cluster.folder, "localhost");
const { uid, gid } = unprivileged();
if (uid !== undefined) fs.chownSync(key, uid, gid);
const rules = ["host all plain all trust", "hostssl all guarded all scram-sha-256", "hostssl all postgres all trust"];
fs.writeFileSync(`${cluster.folder}/pg_hba.conf`, rules.join("\n"));
await withSql(cluster.url, async (admin) => {
  await admin.unsafe("create role plain login; create role guarded login password 'hunter2'");
  await admin`alter system set ssl = on`;
  await admin`select pg_reload_conf()`;
});
await until(() => withSql(`${cluster.url}?sslmode=require`, (admin) => admin`select 1`).catch(() => null), "TLS");

async function isEncrypted(user, query) {
  const DATABASE_URL = `postgres://${user}@localhost:${cluster.port}/postgres${query}`;
  const database = await openDatabase(readConfig({ DATABASE_URL, LOOPWATCH_DATA: cluster.folder }), console);
  const own = sql`select ssl from pg_stat_ssl where pid = pg_backend_pid()`;
  const [{ ssl }] = await database.pools.decisions.execute(own).finally(() => database.close());
  return ssl;
}

test.each([
  ["guarded:hunter2", "", true],
  ["plain", "", false],
  ["postgres", "?pgbouncer=true&connection_limit=1&schema=public", true],
  ["postgres", "?sslmode=no-verify", true],
  ["postgres", "?sslmode=verify-full&sslrootcert=CERT", true],
])("%s connects with %j", async (user, query, encrypted) => {
  expect(await isEncrypted(user, query.replace("CERT", cert))).toBe(encrypted);
});

test.each([
  ["guarded:wrong", "", /password authentication failed/],
  ["postgres", "?sslmode=disable", /no encryption/],
  ["postgres", "?sslmode=verify-full", /self.signed certificate.*sslrootcert/],
  ["postgres", "?sslmode=verify-full&sslrootcert=/no/root.crt", /sslrootcert file, \/no\/root.crt, does not exist/],
  ["postgres", "?sslmode=required", /sslmode must be one of/],
  ["postgres", "?channel_binding=yes", /channel_binding yes is not supported/],
  ["postgres", "?colour=red", /unrecognized configuration parameter "colour"/],
])("%s with %j is told the cause", async (user, query, cause) => {
  await expect(isEncrypted(user, query)).rejects.toThrow(cause);
});
