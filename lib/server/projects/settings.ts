import { and, eq } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { levelsOf } from "@/lib/core/progress/levels";
import { DEFAULT_SETTINGS, type ProjectSettings, type SettingsChange } from "@/lib/protocol/projects";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Context, Tx } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { transact } from "@/lib/server/context/transact";
import { changingRoles } from "@/lib/server/live/access-changes";
import { CHANGED } from "@/lib/server/platform/bus";
import { refusedField } from "@/lib/server/platform/problem";
import { rescheduleEscalations } from "@/lib/server/requests/route-request";
import { recheckLimits } from "@/lib/server/runs/log/limit-state";
import { changedReasons, hasFindingOf, hasReportedVerdict, rejudgeRuns } from "@/lib/server/runs/log/rejudge";
import { canonicalJson } from "@/lib/values/json";

export const withDefaults = (stored: Partial<ProjectSettings>): ProjectSettings => ({ ...DEFAULT_SETTINGS, ...stored });

export async function settingsOf(ctx: Context, project: string): Promise<ProjectSettings | null> {
  const [found] = await ctx.db
    .select({ settings: projects.settings })
    .from(projects)
    .where(and(projectInScope(ctx, projects.id), eq(projects.name, project)));
  return found ? withDefaults(found.settings) : null;
}

function changed(
  before: Partial<ProjectSettings>,
  { limitChanges, ...change }: SettingsChange,
): Partial<ProjectSettings> {
  const settings = { ...before, ...change };
  if (change.warnOnly) settings.warnOnly = [...new Set(change.warnOnly)].sort();
  if (!limitChanges) return settings;
  const limits = Object.entries({ ...settings.limits, ...limitChanges }).filter(([, limit]) => limit !== null);
  return { ...settings, limits: Object.fromEntries(limits) };
}

function checkLevels({ levels = [], minimumLevel }: Partial<ProjectSettings>): void {
  const refuse = (field: string, message: string) =>
    refusedField(422, "invalid_levels", { field, code: "invalid", message });
  const twice = levels.find((level, index) => levels.indexOf(level) !== index);
  if (twice) throw refuse("levels", `“${twice}” is among the levels twice.`);
  if (minimumLevel && !levels.includes(minimumLevel))
    throw refuse("minimumLevel", `The minimum level, “${minimumLevel}”, must be one of the levels.`);
}

/** What follows from a change in a folder that imports this one. It runs in the change's transaction. */
type Follower = (
  tx: Tx,
  projectId: string,
  before: Partial<ProjectSettings>,
  after: Partial<ProjectSettings>,
) => Promise<void>;

/** Changes the settings that are given. `limits` is replaced whole, and then `limitChanges` changes single ones. */
export function changeSettings(ctx: Context<Person>, project: string, change: SettingsChange, follow: Follower) {
  return transact(ctx, "main", async (tx) => {
    const [found] = await tx.db
      .select()
      .from(projects)
      .where(and(projectInScope(tx, projects.id), eq(projects.name, project)))
      .for("no key update");
    if (!found) return null;
    const settings = changed(found.settings, change);
    checkLevels(settings);
    if (canonicalJson(withDefaults(settings)) === canonicalJson(withDefaults(found.settings)))
      return withDefaults(settings);
    await changingRoles(tx, async () => {
      await tx.db.update(projects).set({ settings }).where(eq(projects.id, found.id));
    });
    await follow(tx, found.id, found.settings, settings);
    if (change.escalateAfterMinutes !== undefined) await rescheduleEscalations(tx, found.id, settings);
    if (change.limits || change.limitChanges) await recheckLimits(tx, found.id);
    if (canonicalJson([levelsOf(settings)]) !== canonicalJson([levelsOf(found.settings)]))
      await rejudgeRuns(tx, found.id, hasReportedVerdict);
    const reasons = changedReasons(found.settings.warnOnly, settings.warnOnly);
    if (reasons.length > 0) await rejudgeRuns(tx, found.id, hasFindingOf(reasons));
    tx.announce(CHANGED);
    const detail = { project, before: withDefaults(found.settings), after: withDefaults(settings) };
    recordAudit(tx, { action: "project.changed", actor: tx.caller, subject: found.id, detail });
    return withDefaults(settings);
  });
}
