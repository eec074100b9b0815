import { and, eq } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { runs } from "@/db/schema/runs";
import type { ProjectSummary } from "@/lib/protocol/access";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { mayMakeRulesIn } from "@/lib/server/context/project-roles";
import { projectInScope } from "@/lib/server/context/scope";
import { withDefaults } from "./settings";

export function describeProject(project: typeof projects.$inferSelect, runCount: number): ProjectSummary {
  const { name, demo, settings, createdAt } = project;
  const { retentionDays, levels, minimumLevel, warnOnly, restricted, rulesByOwnersOnly } = withDefaults(settings);
  return {
    name,
    demo,
    runs: runCount,
    retentionDays,
    levels,
    minimumLevel,
    warnOnly,
    restricted,
    rulesByOwnersOnly,
    escalateAfterMinutes: settings.escalateAfterMinutes,
    sharedDestinations: settings.sharedDestinations,
    createdAt: createdAt.toISOString(),
  };
}

export async function listProjects(ctx: Context): Promise<ProjectSummary[]> {
  const ownRuns = and(projectInScope(ctx, runs.projectId), eq(runs.projectId, projects.id));
  const rows = await ctx.db
    .select({ project: projects, runCount: ctx.db.$count(runs, ownRuns) })
    .from(projects)
    .where(projectInScope(ctx, projects.id))
    .orderBy(projects.name);
  return rows.map(({ project, runCount }) => describeProject(project, runCount));
}

/**
 * The names that a form offers, with the one to preselect first: the oldest, which is `default` until that is deleted.
 * The demo comes last, and only where asked for.
 */
export async function projectChoices(ctx: Context, { withDemo = false } = {}): Promise<string[]> {
  const rows = await ctx.db
    .select({ name: projects.name })
    .from(projects)
    .where(and(projectInScope(ctx, projects.id), withDemo ? undefined : eq(projects.demo, false)))
    .orderBy(projects.demo, projects.createdAt, projects.name);
  return rows.map(({ name }) => name);
}

/** The same, of the projects where the caller may make a rule. */
export const ruleProjectChoices = async (ctx: Context<Person>) =>
  (await projectChoices(ctx, { withDemo: true })).filter((name) => mayMakeRulesIn(ctx.caller, name));
