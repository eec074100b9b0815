import { and, eq } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { ruleError } from "@/lib/core/rules/validate";
import type { RuleInput } from "@/lib/protocol/rules";
import type { Context } from "@/lib/server/context/context";
import { projectInScope } from "@/lib/server/context/scope";
import { HttpError, refusedField } from "@/lib/server/platform/problem";

/** Checks a rule, and finds the project, run and request that it names. Refuses what does not fit. */
export async function resolveRule(ctx: Context, input: RuleInput) {
  for (const [index, match] of [input.match, ...(input.also ?? [])].entries()) {
    const fault = ruleError({ outcome: input.outcome, match });
    if (!fault) continue;
    const [field, message] = [index === 0 ? "match" : `also.${index - 1}`, fault.replaceAll("`", "")];
    throw new HttpError(422, "invalid_rule", fault, { errors: [{ field, code: "invalid", message }] });
  }
  const expiresAt = input.expiresAt ? new Date(input.expiresAt) : null;
  if (expiresAt && expiresAt.getTime() <= ctx.clock.now()) {
    const message = "The rule's end is in the past. Give a later one, or none.";
    throw refusedField(422, "invalid_rule", { field: "expiresAt", code: "too_small", message });
  }
  const [project] = await ctx.db
    .select({ id: projects.id })
    .from(projects)
    .where(and(projectInScope(ctx, projects.id), eq(projects.name, input.project)));
  if (!project) throw new HttpError(404, "not_found", `There is no project "${input.project}".`);
  const inProject = eq(runs.projectId, project.id);

  const [run] = input.run
    ? await ctx.db
        .select({ id: runs.id })
        .from(runs)
        .where(and(projectInScope(ctx, runs.projectId), inProject, eq(runs.key, input.run)))
    : [];
  if (input.run && !run) throw new HttpError(404, "not_found", `This project has no run with the key "${input.run}".`);

  const [found] = input.request
    ? await ctx.db
        .select({ request: requests })
        .from(requests)
        .innerJoin(runs, eq(runs.id, requests.runId))
        .where(and(projectInScope(ctx, runs.projectId), inProject, eq(requests.id, input.request)))
    : [];
  if (input.request && !found) throw new HttpError(404, "not_found", "This project has no such request.");
  return { projectId: project.id, runId: run?.id ?? null, expiresAt, request: found?.request ?? null };
}
