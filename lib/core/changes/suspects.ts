import type { Suspect } from "@/lib/core/log";
import type { ChangedFile } from "@/lib/protocol/changes";
import { configSuspects } from "./config-suspects";
import { parsePatch } from "./parse-patch";
import { type FileChange, testSuspects } from "./test-suspects";

export const suspectsAmong = (files: FileChange[]): Suspect[] => [...testSuspects(files), ...configSuspects(files)];

/** All in a snapshot that may weaken the checks. `listed` adds the files that its patch leaves out. */
export function findSuspects(patch: string, listed: ChangedFile[] = []): Suspect[] {
  const files = parsePatch(patch);
  const known = new Set(files.map(({ path }) => path));
  const byName = listed.filter(({ path }) => !known.has(path));
  return suspectsAmong([...files, ...byName.map(({ path, status, from }) => ({ path, status, from, hunks: [] }))]);
}
