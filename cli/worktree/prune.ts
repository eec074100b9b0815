import fs from "node:fs";
import { basename, join } from "node:path";
import { stateFolder } from "@/lib/sdk/state-folder";
import type { Presence } from "./presence";
import { modifiedAt, pathsIn, readState, startsFolder, writeState } from "./state";

const DAY_MS = 24 * 3_600_000;
const KEPT_MS = 30 * DAY_MS;

const remove = (path: string) => fs.rmSync(path, { recursive: true, force: true });

function pruneWorktree(folder: string, now: number): void {
  let neededSince = now - 7 * DAY_MS;
  for (const file of pathsIn(join(folder, "runs"))) {
    if (fs.existsSync(join(startsFolder(), basename(file))))
      neededSince = Math.min(neededSince, (readState<Presence>(file)?.startedAt ?? now) - DAY_MS);
    else remove(file);
  }
  // Git renews the date of an object, or of its pack, whenever it would have written it again.
  for (const object of pathsIn(join(folder, "objects")).flatMap(pathsIn))
    if (modifiedAt(object.replace(/\.(?:idx|rev)$/, ".pack")) < neededSince) remove(object);
  for (const path of pathsIn(folder))
    if (basename(path).startsWith("scratch-") && now - modifiedAt(path) > DAY_MS) remove(path);
}

/** Forgets runs that have taken no snapshot for a month, and the objects that only they needed. Looks once a day. */
export function pruneSnapshots(now = Date.now()): void {
  const marker = join(stateFolder(), "snapshots.pruned");
  if (Math.abs(now - (readState<number>(marker) ?? 0)) < DAY_MS || !writeState(marker, now)) return;
  try {
    for (const file of pathsIn(startsFolder())) if (now - modifiedAt(file) > KEPT_MS) remove(file);
    for (const folder of pathsIn(join(stateFolder(), "worktrees"))) {
      // Each use makes and deletes a scratch folder in it, which sets its date.
      if (now - modifiedAt(folder) > KEPT_MS) remove(folder);
      else pruneWorktree(folder, now);
    }
  } catch {
    // What cannot be deleted today is tried again tomorrow.
  }
}
