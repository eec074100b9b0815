import { draftMatches } from "@/lib/core/rules/draft";
import type { Person } from "@/lib/server/context/caller";
import type { Context } from "@/lib/server/context/context";
import { mayMakeRulesIn } from "@/lib/server/context/project-roles";
import { findRequest } from "@/lib/server/requests/read";
import { isForRules } from "@/lib/server/rules/approvals";
import { getRun } from "@/lib/server/runs/read";
import { nextRequestId } from "./request-queue";
import { toShownRequests } from "./shown-requests";

/** A request with its run, and the one to decide next. `filter` is the project that Now was narrowed to. */
export async function readRequestScreen(ctx: Context<Person>, id: string, filter?: string) {
  const found = await findRequest(ctx, id);
  if (!found) return null;
  const project = filter === found.request.project ? filter : undefined;
  const [[request], run, nextId] = await Promise.all([
    toShownRequests(ctx, [found]),
    getRun(ctx, found.request.runId),
    nextRequestId(ctx, id, project),
  ]);
  if (!request || !run) return null;
  const fitsRule =
    mayMakeRulesIn(ctx.caller, run.project) && isForRules(found.row) && "matches" in draftMatches(request);
  return { request, run, fitsRule, nextId, now: ctx.clock.now() };
}
