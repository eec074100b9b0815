import type { Action } from "@/lib/protocol/requests";
import type { RuleInput } from "@/lib/protocol/rules";
import { MASK } from "@/lib/protocol/secrets";
import { approves } from "./approves";
import { readAction } from "./read-action";
import { rejects, resembles } from "./rejects";

export interface Asked {
  action?: Action | null;
  masked: boolean;
}

/** A client may have masked a secret before the server saw it. */
export const isMasked = ({ action, masked }: Asked) => masked || JSON.stringify(action ?? null).includes(MASK);

/** The rule that decides an approval, or null when it goes to a person. */
export function chooseRule<R extends Pick<RuleInput, "outcome" | "match">>(rules: R[], asked: Asked): R | null {
  const action = rules.length > 0 ? readAction(asked.action) : null;
  if (!action) return null;
  const rejecting = rules.filter(({ outcome }) => outcome === "rejected");
  const rejected = rejecting.find(({ match }) => rejects(match, action));
  if (rejected) return rejected;
  if (isMasked(asked)) return null;
  const approving = rules.filter(({ outcome }) => outcome === "approved");
  const exact = approving.find(({ match }) => approves(match, action) === "exactly");
  if (exact) return exact;
  const open = approving.find(({ match }) => approves(match, action) === "openly");
  // A wildcard must not be a way around a reject rule.
  return open && !rejecting.some(({ match }) => resembles(match, action)) ? open : null;
}
