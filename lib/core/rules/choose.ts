import type { Action } from "@/lib/protocol/requests";
import type { RuleInput } from "@/lib/protocol/rules";
import { MASK } from "@/lib/text/secrets";
import { approves } from "./approves";
import { type Part, type Place, partsOf } from "./parts";
import { readAction } from "./read-action";
import { rejects, resembles, resemblesOnceMoved } from "./rejects";

export type RuleContent = Pick<RuleInput, "outcome" | "match">;

export interface ApprovalRequest extends Place {
  action?: Action | null;
  masked: boolean;
}

/** A client may have masked a secret before the server saw it. */
export const isMasked = ({ action, masked }: ApprovalRequest) =>
  masked || JSON.stringify(action ?? null).includes(MASK);

const rejectingAmong = <R extends RuleContent>(rules: R[]) => rules.filter(({ outcome }) => outcome === "rejected");

export function ruleApproving<R extends RuleContent>(rules: R[], part: Part): R | undefined {
  const approving = rules.filter(({ outcome }) => outcome === "approved");
  const exact = approving.find(({ match }) => approves(match, part) === "exact");
  if (exact) return exact;
  const open = approving.find(({ match }) => approves(match, part) === "wildcard");
  // A wildcard must not be a way around a reject rule.
  return open && !rejectingAmong(rules).some(({ match }) => resembles(match, part)) ? open : undefined;
}

/** The rules that decide an approval: one that rejects it, or those that approve its parts. None when it goes to a person. */
export function chooseRules<R extends RuleContent>(rules: R[], asked: ApprovalRequest): R[] {
  const action = rules.length > 0 ? readAction(asked.action) : null;
  if (!action) return [];
  const rejecting = rejectingAmong(rules);
  const rejected = rejecting.find(({ match }) => rejects(match, action));
  if (rejected) return [rejected];
  const parts = partsOf(action, asked);
  if (isMasked(asked) || "why" in parts) return [];
  const chosen = new Set<R>();
  for (const part of parts.filter(({ needsRule }) => needsRule)) {
    const rule = ruleApproving(rules, part);
    if (!rule) return [];
    chosen.add(rule);
  }
  return parts.some((part) => rejecting.some(({ match }) => resemblesOnceMoved(match, part))) ? [] : [...chosen];
}

/** Whether any of the rules matches the request, or a part of it that needs one. */
export function matchesAnyPart(rules: RuleContent[], asked: ApprovalRequest): boolean {
  const action = readAction(asked.action);
  if (!action) return false;
  if (rejectingAmong(rules).some(({ match }) => rejects(match, action))) return true;
  const parts = partsOf(action, asked);
  return !("why" in parts) && parts.some((part) => part.needsRule && ruleApproving(rules, part));
}
