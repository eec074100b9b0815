import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import postgres from "postgres";
import { end, freePort, hasEnded, removeFolder, tempFolder, until } from "./process";
import { postgresBin } from "./programs";

/** Postgres refuses to run as root. */
export function unprivileged(): { uid?: number; gid?: number } {
  if (process.getuid?.() !== 0) return {};
  const id = (flag: string) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

export async function withSql<T>(url: string, work: (sql: postgres.Sql) => Promise<T>): Promise<T> {
  const sql = postgres(url, { max: 1, connect_timeout: 2, onnotice: () => {} });
  try {
    return await work(sql);
  } finally {
    await sql.end({ timeout: 1 });
  }
}

/** Gives the URL of a new, empty database in the cluster at `url`. */
export async function createDatabase(url: string): Promise<string> {
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await withSql(url, (sql) => sql.unsafe(`create database ${name}`));
  return new URL(name, url).href;
}

/** A real Postgres on a temporary folder. Durability is off unless asked for, which makes tests quicker. */
export async function startPostgres({
  bin = postgresBin() ?? "",
  durable = false,
  folder = tempFolder("postgres"),
} = {}) {
  const user = unprivileged();
  if (user.uid !== undefined) fs.chownSync(folder, user.uid, user.gid ?? 0);
  const options = { ...user, cwd: folder, stdio: "ignore" } as const;
  execFileSync(
    path.join(bin, "initdb"),
    ["-D", folder, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"],
    options,
  );
  const port = await freePort();
  const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
  let child: ChildProcess;
  const start = async () => {
    const flags = ["-D", folder, "-p", `${port}`, "-h", "127.0.0.1", "-k", "", "-c", "max_connections=200"];
    child = spawn(path.join(bin, "postgres"), durable ? flags : [...flags, "-F"], options);
    await until(() => withSql(url, (sql) => sql`select 1`).catch(() => null), "Postgres to start");
  };
  /** SIGQUIT stops it as a crash would. */
  const stop = (signal: NodeJS.Signals = "SIGINT") => end(child, signal);
  await start();
  return {
    url,
    port,
    folder,
    start,
    stop,
    pid: () => child.pid,
    hasEnded: () => hasEnded(child),
    async dispose() {
      await stop();
      removeFolder(folder);
    },
  };
}
