import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { projects } from "@/db/schema/access";
import { rowsOf } from "@/db/sql";
import { transact } from "@/lib/server/context/transact";
import { createRuns, lockRunsByKey } from "@/lib/server/runs/log/lock";
import { serverForFile } from "../support/in-process/server";

const { ctx } = await serverForFile();

const keys = (prefix: string, length: number) => Array.from({ length }, (_, n) => `${prefix}${n}`);
const ROWS_READ = sql`select sum(pg_stat_get_xact_tuples_returned(indexrelid))::int as rows
  from pg_index where indrelid = 'loopwatch.runs'::regclass`;

test("locking a few runs reads few, with a plan that was kept from when there were no more", async () => {
  const [{ id } = { id: "" }] = await ctx.db.select({ id: projects.id }).from(projects);
  await transact(ctx, "ingest", async (tx) => {
    const rowsRead = async () => (await rowsOf<{ rows: number }>(tx.db, ROWS_READ))[0]?.rows ?? Number.NaN;
    await tx.db.execute(sql`set local plan_cache_mode = force_generic_plan`);
    await lockRunsByKey(tx, id, keys("first", 2));
    await createRuns(tx, id, keys("other", 1000), null);
    const before = await rowsRead();
    expect((await lockRunsByKey(tx, id, ["b", "a"])).map(({ key }) => key)).toEqual(["a", "b"]);
    const read = (await rowsRead()) - before;
    expect(read).toBeGreaterThan(0);
    expect(read).toBeLessThan(50);
  });
});
