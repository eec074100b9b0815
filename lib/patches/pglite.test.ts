import fs from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { startEngine } from "@/db/embedded-engine";
import { removeFolder, tempFolder } from "@/tests/support/process";

// One test, since making a database takes seconds.
test("each commit is synced to the disk, an SQL error is survived, and a failed fsync stops the engine and closes its files", async () => {
  const folder = tempFolder();
  onTestFinished(() => removeFolder(folder));
  const onCrash = vi.fn();
  const client = await startEngine(folder, onCrash);
  const [fsync, close] = [vi.spyOn(fs, "fsyncSync"), vi.spyOn(fs, "closeSync")];
  onTestFinished(() => void vi.restoreAllMocks());
  await client.exec("create table t (n int)");

  fsync.mockClear();
  for (let n = 0; n < 20; n++) await client.query("insert into t values ($1)", [n]);
  expect(fsync.mock.calls.length).toBeGreaterThanOrEqual(20);
  const [log] = fsync.mock.lastCall;

  await expect(client.query("select 1 / 0")).rejects.toMatchObject({ code: "22012" });
  expect((await client.query("select max(n) from t")).rows).toEqual([{ max: 19 }]);
  expect(onCrash).not.toHaveBeenCalled();

  close.mockClear();
  fsync.mockImplementationOnce(() => {
    throw Object.assign(new Error("i/o error"), { code: "EIO" });
  });
  await expect(client.query("insert into t values (2)")).rejects.toMatchObject({ code: "57P02" });
  await expect(client.query("select 1")).rejects.toMatchObject({ code: "57P02" });
  expect(onCrash).toHaveBeenCalledOnce();
  expect(close).toHaveBeenCalledWith(log);
});
