// Decides whether a project is held by its daily budget. Each run's own limit check then pauses or resumes it.

import { eq } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { budgets } from "@/db/schema/money";
import { recordAudit } from "@/lib/server/audit/record";
import type { Server } from "@/lib/server/context/caller";
import type { Tx } from "@/lib/server/context/context";
import { queueDirective } from "@/lib/server/directives/queue";
import { auditDirective } from "@/lib/server/limits/pause";
import { CHANGED } from "@/lib/server/platform/bus";
import { takeHoldAnswer, withdrawHold } from "@/lib/server/requests/holds";
import { recheckBudgetHold } from "@/lib/server/runs/log/limit-state";
import { canonicalJson } from "@/lib/values/json";
import { askToRaise } from "./ask";
import { dayAt } from "./day";
import { spentSince } from "./today";

type Standing = typeof budgets.$inferSelect;
type Project = typeof projects.$inferSelect;

const NOT_ASKED = { requestId: null, offeredUsd: null };

async function actOnAnswer(tx: Tx<Server>, project: Project, standing: Standing): Promise<Standing> {
  const { requestId, offeredUsd } = standing;
  if (!requestId || offeredUsd === null) return standing;
  const answer = await takeHoldAnswer(tx, requestId);
  if (answer?.status === "pending") return standing;
  // The request was deleted with its run, or withdrawn.
  if (!answer?.decision) return { ...standing, ...NOT_ASKED };
  const { outcome, note, by } = answer.decision;
  if (note) {
    const [run, steer] = [{ id: answer.runId, key: answer.asked.run }, { kind: "steer", text: note } as const];
    auditDirective(tx, run, await queueDirective(tx, run, steer, by.name), steer);
  }
  if (outcome === "rejected") return { ...standing, offeredUsd: null };
  const detail = { project: project.name, day: standing.day, usd: offeredUsd, request: requestId };
  recordAudit(tx, { action: "budget.raised", actor: { kind: "server" }, subject: project.id, detail });
  return { ...standing, ...NOT_ASKED, raisedToUsd: offeredUsd };
}

/** Takes the question back, or acts on a decision that got there first. */
async function withoutRequest(tx: Tx<Server>, project: Project, standing: Standing, why: string): Promise<Standing> {
  if (standing.requestId) await withdrawHold(tx, standing.requestId, why);
  return { ...(await actOnAnswer(tx, project, standing)), ...NOT_ASKED };
}

export async function enforceBudget(tx: Tx<Server>, projectId: string): Promise<void> {
  // The lock makes servers take turns, so that only one asks.
  const [project] = await tx.db.select().from(projects).where(eq(projects.id, projectId)).for("no key update");
  if (!project) return;
  const budgetUsd = project.settings.budgetUsdPerDay ?? 0;
  const { date: day, start } = dayAt(tx.clock.now(), project.settings.budgetTimeZone);
  const [stored] = await tx.db.select().from(budgets).where(eq(budgets.projectId, projectId));
  const before = stored ?? { projectId, day, budgetUsd, raisedToUsd: null, holding: false, ...NOT_ASKED };

  let next = await actOnAnswer(tx, project, before);
  if (before.day !== day || before.budgetUsd !== budgetUsd) {
    next = await withoutRequest(tx, project, next, before.day === day ? "The budget was changed." : "A new day began.");
    const raiseStands = before.day === day && budgetUsd > before.budgetUsd && budgetUsd < (next.raisedToUsd ?? 0);
    next = { ...next, day, budgetUsd, raisedToUsd: raiseStands ? next.raisedToUsd : null };
  }
  const limitUsd = next.raisedToUsd ?? budgetUsd;
  const spent = limitUsd > 0 ? await spentSince(tx, projectId, start) : null;
  const holding = spent !== null && spent.usd >= limitUsd;
  if (!holding) next = await withoutRequest(tx, project, next, "The day's cost is under the budget again.");
  else if (!next.requestId) next = { ...next, ...(await askToRaise(tx, project, limitUsd, spent)) };
  next = { ...next, holding };

  if (canonicalJson(next) !== canonicalJson(before)) {
    await tx.db.insert(budgets).values(next).onConflictDoUpdate({ target: budgets.projectId, set: next });
    tx.announce(CHANGED);
  }
  if (holding && !(before.holding && before.day === day)) {
    const detail = { project: project.name, day, usd: limitUsd, spentUsd: spent.usd };
    recordAudit(tx, { action: "budget.reached", actor: { kind: "server" }, subject: projectId, detail });
  }
  await recheckBudgetHold(tx, projectId, holding);
}
