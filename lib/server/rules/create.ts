import { ruleDecisions, rules } from "@/db/schema/rules";
import { defaultRuleName } from "@/lib/core/rules/describe";
import type { RuleInput } from "@/lib/protocol/rules";
import { recordAudit } from "@/lib/server/audit/record";
import type { Person } from "@/lib/server/context/caller";
import type { Tx } from "@/lib/server/context/context";
import { mayMakeRulesIn } from "@/lib/server/context/project-roles";
import { CHANGED } from "@/lib/server/platform/bus";
import { HttpError } from "@/lib/server/platform/problem";
import { maskSecrets } from "@/lib/text/secrets";
import { resolveRule } from "./resolve";
import { revoke } from "./revoke";
import { findTwins } from "./twins";

/** Replaces a twin with another name, note or end, since a rule is never edited. Also gives the request that the rule was drafted from, if any. */
export async function createRule(tx: Tx<Person>, input: RuleInput) {
  const { request, ...scope } = await resolveRule(tx, input);
  const { project, run, outcome, match } = input;
  if (!mayMakeRulesIn(tx.caller, project)) {
    throw new HttpError(403, "forbidden", `Only owners make rules in ${project}. Ask one.`);
  }
  const name = maskSecrets(input.name ?? defaultRuleName(input));
  const content = { ...scope, name, outcome, match, note: input.note ? maskSecrets(input.note) : null };
  const twins = await findTwins(tx, content);
  // A default name follows the rule's spelling, so each twin is compared with its own.
  const same = twins.find(
    (twin) =>
      twin.name === maskSecrets(input.name ?? defaultRuleName(twin)) &&
      twin.note === content.note &&
      twin.expiresAt?.getTime() === content.expiresAt?.getTime(),
  );
  for (const twin of twins) if (twin !== same) await revoke(tx, twin.id);
  const made = { ...content, createdBy: tx.caller.name, createdAt: tx.clock.date() };
  const [row] = same ? [same] : await tx.db.insert(rules).values(made).returning();
  if (!row) throw new Error("The rule was not stored.");
  tx.announce(CHANGED);
  if (!same) {
    const detail = { project, run, name, outcome, match, note: row.note, expiresAt: row.expiresAt };
    recordAudit(tx, {
      action: "rule.created",
      actor: tx.caller,
      subject: row.id,
      runId: row.runId ?? undefined,
      detail,
    });
  }
  return { id: row.id, created: !same, projectId: row.projectId, request };
}

export async function countRuleDecision(tx: Tx, deciding: { id: string }[], requestId: string): Promise<void> {
  await tx.db.insert(ruleDecisions).values(deciding.map(({ id }) => ({ requestId, ruleId: id })));
}
