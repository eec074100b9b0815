import path from "node:path";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test, vi } from "vitest";
import { FIRST_WAIT_MS } from "@/db/database";
import { onPostgres, serverForTest } from "../support/in-process/server";
import { removeFolder, tempFolder, until } from "../support/process";
import { MIGRATIONS } from "../support/template";

test.runIf(onPostgres)("the restore command waits for a server's transaction, and the server goes on", async () => {
  const { api, ctx, databaseUrl, query } = await serverForTest();
  const folder = tempFolder("restore");
  onTestFinished(() => {
    vi.unstubAllEnvs();
    removeFolder(folder);
  });
  vi.stubEnv("DATABASE_URL", databaseUrl ?? "");
  vi.stubEnv("LOOPWATCH_DATA", folder);
  vi.stubEnv("LOOPWATCH_MIGRATIONS", MIGRATIONS);
  const { backup, restore } = await import("@/lib/server/backup/commands");
  const sendSteps = async (count: number) => {
    for (let n = 0; n < count; n++) await api.send("kept", { type: "tool.finished", tool: "Read", input: { n } });
  };
  const file = path.join(folder, "my.backup");
  await sendSteps(7);
  const rows = await backup(file);
  await sendSteps(2);

  let restored: Promise<unknown> | undefined;
  let ended = false;
  await ctx.db.transaction(async (db) => {
    await db.execute(sql`select from loopwatch.runs`);
    restored = restore(file, true)
      .catch((error) => error)
      .finally(() => {
        ended = true;
      });
    const waiting = sql`select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'
      and clock_timestamp() - query_start > ${2 * FIRST_WAIT_MS}::int * interval '1 millisecond'`;
    await until(async () => ended || (await query(waiting)).length > 0, "the restore to wait longer than ingest would");
  });
  expect(await restored).toBe(rows);

  await sendSteps(1);
  const counts = sql`select count(*)::int as logged, (select (fold ->> 'position')::int from loopwatch.runs) as folded
    from loopwatch.run_log`;
  expect(await query(counts)).toEqual([{ logged: 8, folded: 8 }]);
});
