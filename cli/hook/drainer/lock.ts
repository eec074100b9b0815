import { readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";

export const RENEW_EVERY_MS = 1000;
/** A drainer that was killed leaves its file, so only one that was renewed lately counts. */
const STALE_MS = 10_000;

/** Keeps a spool to one drainer. Two for a moment do no harm, since the server ignores a repeated event. */
export class DrainerLock {
  readonly #path: string;

  constructor(spoolFolder: string) {
    this.#path = `${spoolFolder}.drainer`;
  }

  get isHeld(): boolean {
    return attempt(() => Math.abs(Date.now() - statSync(this.#path).mtimeMs) < STALE_MS);
  }

  take(): boolean {
    return attempt(() => {
      if (this.isHeld) return false;
      if (statSync(this.#path, { throwIfNoEntry: false })) rmSync(this.#path);
      writeFileSync(this.#path, String(process.pid), { flag: "wx", mode: 0o600 });
      return true;
    });
  }

  /** False if another drainer has taken over, or the file was deleted. */
  renew(): boolean {
    return attempt(() => {
      if (readFileSync(this.#path, "utf8") !== String(process.pid)) return false;
      utimesSync(this.#path, new Date(), new Date());
      return true;
    });
  }

  release(): void {
    if (this.renew()) rmSync(this.#path, { force: true });
  }
}

/** Whatever the disk refuses, the lock is not this process's. */
function attempt(work: () => boolean): boolean {
  try {
    return work();
  } catch {
    return false;
  }
}
