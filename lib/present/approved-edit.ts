import type { Action, AgentRequest } from "../protocol/requests";
import { linesShown, presentAction } from "./action";

type Decided = Pick<AgentRequest, "action" | "decision">;

/** The action as a person edited and approved it, or null if they made no edit. */
export function editedAction({ action, decision }: Decided): Action | null {
  return decision?.input === undefined ? null : { ...action, input: decision.input };
}

/** The lines that an edit brought in, or all that it left if it only took lines out. Empty without an edit. */
export function editedLines(request: Decided): string[] {
  const edited = editedAction(request);
  if (!edited) return [];
  const asked = new Set(linesShown(presentAction(request.action ?? {})));
  const approved = linesShown(presentAction(edited));
  const added = approved.filter((line) => line.trim() && !asked.has(line));
  return added.length > 0 ? added : approved;
}
