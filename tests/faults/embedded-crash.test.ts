import fs from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { openEmbedded } from "@/db/embedded";
import { isOutage } from "@/db/errors";
import { until } from "../support/process";
import { canMount, onPostgres } from "./support/settings";
import { makeDisk } from "./support/site";

test.skipIf(onPostgres)(
  "a failed sync or a panic is an outage, from which the embedded database recovers",
  async () => {
    const disk = makeDisk();
    onTestFinished(disk.remove);
    const database = await openEmbedded(disk.folder);
    const run = async (query: string) => database.pools.main.execute(query);
    const isAway = (query: string) => run(query).then(() => false, isOutage);
    const recovered = () => until(() => run("select n from t where n = 1").catch(() => null), "recovery", 120_000);
    await run("create table t as select 1 as n");

    const sync = vi.spyOn(fs, "fsyncSync").mockImplementationOnce(() => {
      throw Object.assign(new Error("i/o error"), { code: "EIO" });
    });
    expect([await isAway("insert into t values (2)"), await isAway("select 1")]).toEqual([true, true]);
    sync.mockRestore();
    expect(await recovered()).toMatchObject({ rows: [{ n: 1 }] });

    if (canMount) {
      await run("select pg_switch_wal()");
      disk.fill();
      const outgrowsTheLog = "select pg_logical_emit_message(true, 'a', repeat('x', 40000000))";
      expect([await isAway(outgrowsTheLog), await isAway("select 1")]).toEqual([true, true]);
      disk.free();
      expect(await recovered()).toMatchObject({ rows: [{ n: 1 }] });
    }
    await database.close();
  },
);
