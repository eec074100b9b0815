import { eq } from "drizzle-orm";
import { db } from "@/db/database";
import { projects } from "@/db/schema/access";
import { runs } from "@/db/schema/runs";
import type { ProjectSummary } from "@/lib/protocol/access";
import { withDefaults } from "./settings";

export function describeProject(project: typeof projects.$inferSelect, runCount: number): ProjectSummary {
  const { name, demo, settings, createdAt } = project;
  const { retentionDays } = withDefaults(settings);
  return { name, demo, runs: runCount, retentionDays, createdAt: createdAt.toISOString() };
}

export async function listProjects(): Promise<ProjectSummary[]> {
  const rows = await db()
    .select({ project: projects, runCount: db().$count(runs, eq(runs.projectId, projects.id)) })
    .from(projects)
    .orderBy(projects.name);
  return rows.map(({ project, runCount }) => describeProject(project, runCount));
}
