import { createHash, randomBytes } from "node:crypto";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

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

/** Listens first and looks second, so of two processes that start together at least one sees the other. */
async function claim(locks: string): Promise<Unlock | null> {
  const own = `${randomBytes(6).toString("hex")}.sock`;
  const unlock = await listen(path.join(locks, own));
  for (const other of fs.readdirSync(locks).filter((name) => name !== own && name.endsWith(".sock"))) {
    if (await isAlive(path.join(locks, other))) {
      await unlock();
      return null;
    }
    fs.rmSync(path.join(locks, other), { force: true });
  }
  return unlock;
}

async function claimBySocket(folder: string): Promise<Unlock | null> {
  const locks = path.join(folder, "lock");
  fs.mkdirSync(locks, { recursive: true });
  if (Buffer.byteLength(locks) + 20 <= MAX_SOCKET_PATH) return claim(locks);
  const shortcut = fs.mkdtempSync("/tmp/loopwatch-");
  try {
    fs.symlinkSync(locks, path.join(shortcut, "lock"));
    return await claim(path.join(shortcut, "lock"));
  } finally {
    fs.rmSync(shortcut, { recursive: true });
  }
}

function claimByPipe(folder: string): Promise<Unlock | null> {
  return listen(`\\\\.\\pipe\\loopwatch-${createHash("sha256").update(folder).digest("hex")}`).catch(() => null);
}

/**
 * Two processes on one PGlite folder lose commits without an error. The lock is a listening socket in the folder:
 * the kernel ends it with the process, so kill -9 or a reused process id cannot leave it stuck.
 */
export async function lockFolder(folder: string): Promise<Unlock> {
  const real = fs.realpathSync(folder);
  for (let tries = 1; ; tries++) {
    const unlock = await (process.platform === "win32" ? claimByPipe(real) : claimBySocket(real));
    if (unlock) return unlock;
    if (tries === TRIES) {
      throw new Error(
        `Another Loopwatch server is using ${folder}. Stop it, or give this one its own folder with --data.`,
      );
    }
    await sleep(20 + Math.random() * 150);
  }
}
