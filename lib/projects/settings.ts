import { eq } from "drizzle-orm";
import { type Db, db } from "@/db/database";
import { projects } from "@/db/schema/access";
import { transact } from "@/db/transact";
import { CHANGED } from "@/db/wake";
import type { Person } from "@/lib/access/caller";
import { recordAudit } from "@/lib/audit/record";
import { DEFAULT_SETTINGS, type ProjectSettings } from "@/lib/protocol/projects";
import { recheckLimits } from "@/lib/runs/limits/set";

export const withDefaults = (stored: Partial<ProjectSettings>): ProjectSettings => ({ ...DEFAULT_SETTINGS, ...stored });

export async function settingsOf(project: string, from: Db = db()): Promise<ProjectSettings | null> {
  const [found] = await from.select({ settings: projects.settings }).from(projects).where(eq(projects.name, project));
  return found ? withDefaults(found.settings) : null;
}

/** Changes the settings that are given. `limits` is replaced whole. */
export function changeSettings(owner: Person, project: string, change: Partial<ProjectSettings>) {
  return transact("main", async (tx) => {
    const [found] = await tx.select().from(projects).where(eq(projects.name, project)).for("no key update");
    if (!found) return null;
    const settings = { ...found.settings, ...change };
    await tx.update(projects).set({ settings }).where(eq(projects.id, found.id));
    if (change.limits) await recheckLimits(tx, found.id);
    tx.announce(CHANGED);
    const detail = { project, before: withDefaults(found.settings), after: withDefaults(settings) };
    await recordAudit(tx, { action: "project.changed", actor: owner, subject: found.id, detail });
    return withDefaults(settings);
  });
}
