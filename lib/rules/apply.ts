import { and, eq, gt, isNull, or } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import { ruleDecisions } from "@/db/schema/rules";
import type { Tx } from "@/db/transact";
import type { AuditRecord } from "@/lib/audit/record";
import type { Decision } from "@/lib/protocol/requests";
import { closeRequests } from "@/lib/runs/log/close-requests";
import { rulesInForce } from "./in-force";
import { chooseRule } from "./match/choose";

type RequestRow = typeof requests.$inferSelect;

/** The decided request, and the audit entry that the caller writes last in its transaction. */
export type Ruled = { row: RequestRow; audit: AuditRecord };

/** Decides a pending approval by its project's rules, if one matches. Settle its run afterwards. */
export async function applyRules(tx: Tx, projectId: string, request: RequestRow): Promise<Ruled | null> {
  const { id, runId, asked, masked } = request;
  // No decision reaches a prompt that only its terminal can answer.
  if (asked.kind !== "approval" || !asked.action || asked.terminalOnly) return null;
  // Locked, so that once a revocation has been answered the rule decides nothing more.
  const inForce = await rulesInForce(tx, { id: runId, projectId }).for("share");
  const rule = chooseRule(inForce, { action: asked.action, masked });
  if (!rule) return null;

  const closedAt = new Date();
  const by = { kind: "rule" as const, name: rule.name };
  const decision: Decision = { outcome: rule.outcome, note: rule.note ?? undefined, by, at: closedAt.toISOString() };
  const unexpired = or(isNull(requests.expiresAt), gt(requests.expiresAt, closedAt));
  const [row] = await closeRequests(tx, and(eq(requests.id, id), unexpired), { status: "decided", closedAt, decision });
  if (!row) return null;
  await tx.insert(ruleDecisions).values({ requestId: id, ruleId: rule.id });
  const detail = { decision, rule: { match: rule.match, createdBy: rule.createdBy }, shown: { request: asked } };
  return { row, audit: { action: "request.decided", actor: { ...by, id: rule.id }, subject: id, runId, detail } };
}
