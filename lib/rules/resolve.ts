import { and, eq } from "drizzle-orm";
import type { Db } from "@/db/database";
import { projects } from "@/db/schema/access";
import { requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { Refusal } from "@/lib/http/problem";
import type { RuleInput } from "@/lib/protocol/rules";
import { faultOf } from "./match/fault";

/** Checks a rule, and finds the project, run and request that it names. Refuses what does not fit. */
export async function resolveRule(from: Db, input: RuleInput) {
  const fault = faultOf(input);
  if (fault) throw new Refusal(422, "invalid_rule", fault);
  const expiresAt = input.expiresAt ? new Date(input.expiresAt) : null;
  if (expiresAt && expiresAt.getTime() <= Date.now()) {
    throw new Refusal(422, "invalid_rule", "The rule's end is in the past. Give a later `expiresAt`, or none.");
  }
  const [project] = await from.select({ id: projects.id }).from(projects).where(eq(projects.name, input.project));
  if (!project) throw new Refusal(404, "not_found", `There is no project "${input.project}".`);
  const inProject = eq(runs.projectId, project.id);

  const [run] = input.run
    ? await from
        .select({ id: runs.id })
        .from(runs)
        .where(and(inProject, eq(runs.key, input.run)))
    : [];
  if (input.run && !run) throw new Refusal(404, "not_found", `This project has no run with the key "${input.run}".`);

  const [found] = input.request
    ? await from
        .select({ request: requests })
        .from(requests)
        .innerJoin(runs, eq(runs.id, requests.runId))
        .where(and(inProject, eq(requests.id, input.request)))
    : [];
  if (input.request && !found) throw new Refusal(404, "not_found", "This project has no such request.");
  return { projectId: project.id, runId: run?.id ?? null, expiresAt, request: found?.request ?? null };
}
