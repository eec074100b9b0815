import { randomBytes } from "node:crypto";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isWindows } from "@/lib/system/platform";
import { sha256 } from "@/lib/text/hash";

/** macOS allows 104 bytes for a socket's path. */
const MAX_SOCKET_PATH = 100;
const TRIES = 4;

type Unlock = () => Promise<void>;

function listen(address: string): Promise<Unlock> {
  return new Promise((resolve, reject) => {
    const server = net.createServer((socket) => socket.destroy()).unref();
    server.once("error", reject);
    server.listen(address, () => resolve(() => new Promise((closed) => server.close(() => closed()))));
  });
}

function isAlive(address: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = net.connect(address, () => {
      socket.destroy();
      resolve(true);
    });
    socket.once("error", ({ code }: NodeJS.ErrnoException) => resolve(code !== "ECONNREFUSED" && code !== "ENOENT"));
  });
}

const socketsIn = (locks: string) =>
  fs
    .readdirSync(locks)
    .filter((name) => name.endsWith(".sock"))
    .map((name) => path.join(locks, name));

/** Listens first and looks second, so of two processes that start together at least one sees the other. */
async function claim(locks: string): Promise<Unlock | null> {
  const own = path.join(locks, `${randomBytes(6).toString("hex")}.sock`);
  const unlock = await listen(own);
  for (const other of socketsIn(locks).filter((socket) => socket !== own)) {
    if (await isAlive(other)) {
      await unlock();
      return null;
    }
    fs.rmSync(other, { force: true });
  }
  return unlock;
}

/** Runs `work` with a path to the folder of locks that is short enough for a socket. */
async function inLocks<T>(folder: string, work: (locks: string) => Promise<T>): Promise<T> {
  const locks = path.join(folder, "lock");
  fs.mkdirSync(locks, { recursive: true });
  if (Buffer.byteLength(locks) + 20 <= MAX_SOCKET_PATH) return work(locks);
  const shortcut = fs.mkdtempSync("/tmp/loopwatch-");
  try {
    fs.symlinkSync(locks, path.join(shortcut, "lock"));
    return await work(path.join(shortcut, "lock"));
  } finally {
    fs.rmSync(shortcut, { recursive: true });
  }
}

const pipeOf = (folder: string) => `\\\\.\\pipe\\loopwatch-${sha256(folder)}`;

export function isFolderLocked(folder: string): Promise<boolean> {
  const real = fs.realpathSync(folder);
  if (isWindows()) return isAlive(pipeOf(real));
  return inLocks(real, async (locks) => (await Promise.all(socketsIn(locks).map(isAlive))).includes(true));
}

/**
 * Two processes on one PGlite folder lose commits without an error. The lock is a listening socket in the folder:
 * the kernel ends it with the process, so kill -9 or a reused process id cannot leave it stuck.
 */
export async function lockFolder(folder: string): Promise<Unlock> {
  const real = fs.realpathSync(folder);
  for (let tries = 1; ; tries++) {
    const unlock = await (isWindows() ? listen(pipeOf(real)).catch(() => null) : inLocks(real, claim));
    if (unlock) return unlock;
    if (tries === TRIES) {
      throw new Error(
        `Another Loopwatch server is using ${folder}. Stop it, or give this one its own folder with --data.`,
      );
    }
    await sleep(20 + Math.random() * 150);
  }
}
