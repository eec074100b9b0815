import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { apiOf } from "./api";
import { CLI, isolatedEnv, removeFolder, tempFolder } from "./process";

export const exportOf = async (url: string) => (await apiOf(url).owner.get("audit/export")).text;

/** Runs `loopwatch audit verify` on this text, knowing of no server. */
export function verifyText(text: string | Buffer, ...flags: string[]) {
  const home = tempFolder("audit");
  const file = path.join(home, "audit.jsonl");
  fs.writeFileSync(file, text);
  const env = isolatedEnv(home) as NodeJS.ProcessEnv;
  const { status, stdout } = spawnSync(process.execPath, [CLI, "audit", "verify", file, ...flags], { env });
  removeFolder(home);
  return { code: status, said: stdout.toString() };
}

/** The sentences of the entries about one thing, oldest first. */
export async function auditOf(url: string, subject: string): Promise<string[]> {
  const { items } = (await apiOf(url).owner.get(`audit?subject=${subject}`)).body;
  return items.map(({ summary }: { summary: string }) => summary).reverse();
}
