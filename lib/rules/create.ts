import { and, eq } from "drizzle-orm";
import { projects } from "@/db/schema/access";
import { rules } from "@/db/schema/rules";
import { type Tx, transact } from "@/db/transact";
import { CHANGED } from "@/db/wake";
import type { Person } from "@/lib/access/caller";
import { recordAudit } from "@/lib/audit/record";
import { canonicalJson } from "@/lib/protocol/json";
import { defaultRuleName, type RuleInput, type SavedRule } from "@/lib/protocol/rules";
import { maskSecrets } from "@/lib/protocol/secrets";
import { trySettle } from "@/lib/runs/log/settle";
import { applyRules } from "./apply";
import { isActive, type RuleRow } from "./in-force";
import { getRule } from "./read";
import { resolveRule } from "./resolve";

type Content = Pick<RuleRow, "projectId" | "runId" | "name" | "outcome" | "match" | "note" | "expiresAt">;

const contentOf = ({ runId, name, outcome, match, note, expiresAt }: Content) =>
  canonicalJson([runId, name, outcome, match, note, expiresAt]);

/** A double tap must not leave a twin that goes on deciding after the rule is revoked. */
async function findTwin(tx: Tx, content: Content): Promise<RuleRow | undefined> {
  await tx.select({ id: projects.id }).from(projects).where(eq(projects.id, content.projectId)).for("no key update");
  const active = await tx
    .select()
    .from(rules)
    .where(and(eq(rules.projectId, content.projectId), isActive()));
  return active.find((rule) => contentOf(rule) === contentOf(content));
}

export async function createRule(person: Person, input: RuleInput): Promise<{ created: boolean; rule: SavedRule }> {
  const { created, rule, ruled } = await transact("decisions", async (tx) => {
    const { request, ...scope } = await resolveRule(tx, input);
    const { outcome, match } = input;
    const name = maskSecrets(input.name ?? defaultRuleName(input));
    const content = { ...scope, name, outcome, match, note: input.note ? maskSecrets(input.note) : null };
    const twin = await findTwin(tx, content);
    const made = { ...content, createdBy: person.name, createdAt: new Date() };
    const [row] = twin ? [twin] : await tx.insert(rules).values(made).returning();
    const ruled = request && (await applyRules(tx, scope.projectId, request));
    const rule = row && (await getRule(tx, row.id));
    if (!rule) throw new Error("The rule was not stored.");

    tx.announce(CHANGED);
    if (!twin) {
      const { project, note, expiresAt } = rule;
      const detail = { project, run: input.run, name, outcome, match, note, expiresAt };
      await recordAudit(tx, { action: "rule.created", actor: person, subject: rule.id, runId: rule.run?.id, detail });
    }
    if (ruled) await recordAudit(tx, ruled.audit);
    return { created: !twin, rule, ruled };
  });
  if (ruled) await trySettle([ruled.row.runId]);
  return { created, rule: { ...rule, answeredRequest: ruled !== null } };
}
