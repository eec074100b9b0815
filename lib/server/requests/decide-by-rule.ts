import { and, eq, gt, isNull, or } from "drizzle-orm";
import { requests } from "@/db/schema/requests";
import { runs } from "@/db/schema/runs";
import { amongIds } from "@/db/sql";
import { chooseRules } from "@/lib/core/rules/choose";
import { byRules } from "@/lib/protocol/decided-by";
import type { Decision } from "@/lib/protocol/requests";
import type { Rule, RuleInput, SavedRule } from "@/lib/protocol/rules";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Context, Tx } from "@/lib/server/context/context";
import { transact } from "@/lib/server/context/transact";
import { approvalReader, isForRules } from "@/lib/server/rules/approvals";
import { countRuleDecision, createRule } from "@/lib/server/rules/create";
import { getRule } from "@/lib/server/rules/read";
import { type RuleRow, rulesInForce } from "../rules/in-force";
import { closeRequests } from "./close";
import { type RequestRow, selectRequests } from "./read";

const audited = ({ id, name, match, createdBy, runId, expiresAt }: RuleRow) => ({
  id,
  name,
  match,
  createdBy,
  runId,
  expiresAt: expiresAt?.toISOString() ?? null,
});

/** Decides a pending approval by its project's rules. Gives the decided request, or null if no rule matches. */
export async function decideByRule(tx: Tx, projectId: string, request: RequestRow): Promise<RequestRow | null> {
  const { id, runId, asked } = request;
  if (!isForRules(request) || !asked.action) return null;
  // Locked, so that once a revocation has been answered the rule decides nothing more.
  const inForce = await rulesInForce(tx, { id: runId, projectId }).for("share");
  if (inForce.length === 0) return null;
  const approvalOf = await approvalReader(tx, [runId]);
  const deciding = chooseRules(inForce, approvalOf(request));
  const [rule] = deciding;
  if (!rule) return null;

  const closedAt = tx.clock.date();
  const by = byRules(deciding);
  const note = [...new Set(deciding.flatMap((one) => one.note ?? []))].join("\n") || undefined;
  const decision: Decision = { outcome: rule.outcome, note, by, at: closedAt.toISOString() };
  const unexpired = or(isNull(requests.expiresAt), gt(requests.expiresAt, closedAt));
  const [row] = await closeRequests(tx, and(eq(requests.id, id), unexpired), { status: "decided", closedAt, decision });
  if (!row) return null;
  await countRuleDecision(tx, deciding, id);
  const detail = {
    decision,
    rule: { match: rule.match, createdBy: rule.createdBy },
    rules: deciding.map(audited),
    shown: { request: asked },
  };
  recordAudit(tx, { action: "request.decided", actor: { ...by, id: rule.id }, subject: id, runId, detail });
  return row;
}

/** Saves a rule, with those of `also`, and in the same transaction lets the rules decide the requests that it names. */
export function saveRuleAndDecide(
  ctx: Context<Person>,
  input: RuleInput,
): Promise<{ created: boolean; rule: SavedRule }> {
  return transact(ctx, "decisions", async (tx) => {
    const first = await createRule(tx, input);
    const { projectId, request } = first;
    const saved = [first];
    for (const match of input.also ?? []) saved.push(await createRule(tx, { ...input, match, also: undefined }));
    const ids = [...(request ? [request.id] : []), ...(input.requests ?? [])];
    const named = await selectRequests(tx, {
      where: and(amongIds(requests.id, ids), eq(runs.projectId, projectId), eq(requests.status, "pending")),
      limit: ids.length,
    });
    const answeredRequests: string[] = [];
    for (const { row } of named) if (await decideByRule(tx, projectId, row)) answeredRequests.push(row.id);
    const answeredRequest = request !== null && answeredRequests.includes(request.id);
    const stored: Rule[] = [];
    for (const id of new Set(saved.map((one) => one.id))) {
      const found = await getRule(tx, id);
      if (found) stored.push(found);
    }
    const [rule, ...also] = stored;
    if (!rule) throw new Error("The rule was not stored.");
    return {
      created: saved.some(({ created }) => created),
      rule: { ...rule, answeredRequest, answeredRequests, also },
    };
  });
}
