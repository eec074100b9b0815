import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { deliver } from "./deliver";
import { Spool } from "./spool";

async function failToSend(spool: Spool): Promise<void> {
  const server = createServer((_request, response) => response.writeHead(503).end());
  await once(server.listen(0, "127.0.0.1"), "listening");
  await deliver({ url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, token: "token" }, spool);
  server.close().closeAllConnections();
}

function aSpool() {
  const home = fs.mkdtempSync(join(tmpdir(), "loopwatch-spool-"));
  onTestFinished(() => {
    fs.rmSync(home, { recursive: true });
    vi.unstubAllEnvs();
    vi.restoreAllMocks();
  });
  const faults: string[] = [];
  return { home, faults, spool: new Spool(join(home, "spool"), (error) => faults.push(String(error))) };
}

test("what could not be sent is synced once, with its folder", async () => {
  const { home, spool } = aSpool();
  const handle = await fs.promises.open(join(home, "any"), "w");
  const synced = vi.spyOn(Object.getPrototypeOf(handle), "sync");
  await handle.close();
  for (const id of "ab") spool.add([JSON.stringify({ id })]);
  await failToSend(spool);
  await failToSend(spool);
  expect(synced).toHaveBeenCalledTimes(3);
});

test("past its cap a spool that cannot be sent loses its oldest events, and says so", async () => {
  const { spool, faults } = aSpool();
  vi.stubEnv("LOOPWATCH_SPOOL_MIB", "1");
  for (let id = 0; id < 5; id++) spool.add([JSON.stringify({ id, text: "x".repeat(300_000) })]);
  expect(spool.list()).toHaveLength(5);
  await failToSend(spool);
  expect(spool.list().map((name) => JSON.parse(spool.read(name)?.[0] ?? "").id)).toEqual([2, 3, 4]);
  expect(faults).toEqual([expect.stringContaining("oldest events were dropped")]);
  expect(fs.readFileSync(spool.rejectedFile ?? "", "utf8")).toContain("over 1 MiB");
});

test("the file of rejected events does not grow without end", () => {
  const { spool } = aSpool();
  for (let line = 0; line < 20; line++) spool.addRejected("x".repeat(1024 * 1024), "too long");
  expect(fs.statSync(spool.rejectedFile ?? "").size).toBeLessThan(5 * 1024 * 1024);
});
