import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { sha256 } from "@/lib/text/hash";

// The embedded database admits one process, so `loopwatch recover` cannot write to it while the server runs. It
// drops a link's hash into the data folder instead. Being able to write there is the proof of ownership.

const VALID_MS = 3_600_000;
const folderOf = (dataFolder: string) => path.join(dataFolder, "recover");

export function dropRecoveryLink(dataFolder: string): { link: string; file: string } {
  const link = randomBytes(24).toString("base64url");
  const file = path.join(folderOf(dataFolder), sha256(link));
  fs.mkdirSync(folderOf(dataFolder), { recursive: true, mode: 0o700 });
  fs.writeFileSync(file, "");
  // Run with sudo, this would leave a folder that the server's own user cannot read.
  const { uid, gid } = fs.statSync(dataFolder);
  if (process.getuid?.() === 0) fs.chownSync(folderOf(dataFolder), uid, gid);
  return { link, file };
}

export function droppedRecoveryLinks(dataFolder: string): { hash: string; expiresAt: Date; file: string }[] {
  if (!fs.existsSync(folderOf(dataFolder))) return [];
  return fs.readdirSync(folderOf(dataFolder)).flatMap((hash) => {
    const file = path.join(folderOf(dataFolder), hash);
    // Another server process with the same folder may have just taken it.
    const stat = fs.statSync(file, { throwIfNoEntry: false });
    return stat?.isFile() ? [{ hash, file, expiresAt: new Date(stat.mtimeMs + VALID_MS) }] : [];
  });
}
