import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const ROOT = path.join(import.meta.dirname, "..", "..");
export const cliOf = (checkout: string) => path.join(checkout, "bin", "loopwatch.cjs");
export const CLI = cliOf(ROOT);

export const tempFolder = (name = "test") => fs.mkdtempSync(path.join(os.tmpdir(), `loopwatch-${name}-`));

/** A hook's background process may still add a file, which Node's own retries would not see. */
export function removeFolder(folder: string, tries = 10): void {
  try {
    fs.rmSync(folder, { recursive: true, force: true });
  } catch (error) {
    if (tries === 1) throw error;
    removeFolder(folder, tries - 1);
  }
}

export async function freePort(): Promise<number> {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as net.AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** An environment that cannot reach the developer's own server, settings or database, or keep their machine awake. */
export function isolatedEnv(home: string): Record<string, string> {
  return {
    PATH: process.env.PATH ?? "",
    HOME: home,
    LOOPWATCH_KEEP_AWAKE: "0",
    XDG_CONFIG_HOME: path.join(home, "config"),
    XDG_DATA_HOME: path.join(home, "data"),
    XDG_STATE_HOME: path.join(home, "state"),
    XDG_CACHE_HOME: path.join(home, "cache"),
  };
}

export const hasEnded = (child: ChildProcess) => child.exitCode !== null || child.signalCode !== null;

/** Signals a process and gives its exit code. */
export async function end(child: ChildProcess, signal: NodeJS.Signals): Promise<number | null> {
  if (!hasEnded(child)) {
    child.kill(signal);
    await once(child, "exit");
  }
  return child.exitCode;
}

/** How long a test waits for what must happen. Only a failing test waits this long, however busy the machine is. */
export const PATIENCE_MS = 180_000;

/** Asks until the answer is truthy, and gives it. */
export async function until<T>(
  ask: () => T | Promise<T>,
  what = "the condition",
  ms = PATIENCE_MS,
): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + ms; Date.now() < deadline; await sleep(100)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}
