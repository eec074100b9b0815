import fs from "node:fs";
import { isWindows } from "./platform";

/** Puts a file or a folder on the disk. */
export function syncPath(target: string): void {
  // Windows cannot open a folder, and needs no sync of one. It syncs only a file that is open for writing.
  if (isWindows() && fs.statSync(target).isDirectory()) return;
  const fd = fs.openSync(target, isWindows() ? "r+" : "r");
  try {
    fs.fsyncSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}

/** The same for an open file, which may be open only for reading. */
export function syncOpenFile(fd: number, pathOf: () => string): void {
  try {
    fs.fsyncSync(fd);
  } catch (error) {
    if (!isWindows() || (error as NodeJS.ErrnoException).code !== "EPERM") throw error;
    syncPath(pathOf());
  }
}
