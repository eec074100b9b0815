import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { askServer, doJobs, withJobFolder } from "./jobs";

function dataFolder() {
  const data = fs.mkdtempSync(path.join(os.tmpdir(), "jobs-"));
  onTestFinished(() => fs.rmSync(data, { recursive: true }));
  return { data, jobs: () => fs.readdirSync(path.join(data, "jobs")) };
}

test("the server removes the folder of a command that was killed, and not of one that runs", async () => {
  const { data, jobs } = dataFolder();
  await withJobFolder(data, async (running) => {
    const killed = path.join(data, "jobs", "job-killed");
    fs.mkdirSync(path.join(killed, "owner"), { recursive: true });
    for (const folder of [running, killed]) fs.utimesSync(folder, 0, 0);
    await doJobs(data, vi.fn());
    expect(jobs()).toEqual([path.basename(running)]);
  });
  expect(jobs()).toEqual([]);
});

test("Ctrl-C removes the job's folder, and the server removes what it goes on to copy there", async () => {
  const { data, jobs } = dataFolder();
  const exit = vi.spyOn(process, "exit").mockImplementation(() => process.listeners("exit").at(-1)());
  onTestFinished(() => exit.mockRestore());
  const command = withJobFolder(data, async (folder) => {
    const asking = askServer(folder, { kind: "snapshot" }, async () => false);
    asking.catch(() => {});
    await doJobs(data, async () => {
      process.listeners("SIGINT").at(-1)("SIGINT");
      expect(jobs()).toEqual([]);
      fs.mkdirSync(path.join(folder, "postgres"), { recursive: true });
      return { rows: 0 };
    });
    expect(jobs()).toEqual([]);
    return asking;
  });
  await expect(command).rejects.toThrow("stopped");
  expect(exit).toHaveBeenCalledWith(130);
});
