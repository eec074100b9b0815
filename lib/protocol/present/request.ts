import type { AgentRequest } from "../requests";
import { formatDuration } from "../text";
import { linesShown, type ShownAction } from "./action";

/** What a card on the Now screen has room for. */
export const CARD = { lines: 10, chars: 500, titleChars: 200, contextChars: 280 };
/** A waiting agent asks at least every 55 s. */
const POLL_OVERDUE_MS = 70_000;

export function fitsCard(action: ShownAction): boolean {
  const lines = linesShown(action);
  const isPlan = action.parts.some(({ kind }) => kind === "plan");
  return !isPlan && lines.length <= CARD.lines && lines.join("").length <= CARD.chars;
}

/** Whether its card shows all that would be approved. Without an action, that is the title and the context. */
export function isWholeOnCard(request: AgentRequest, action: ShownAction | null): boolean {
  if (request.kind !== "approval" || request.masked || request.title.length > CARD.titleChars) return false;
  return action ? fitsCard(action) : (request.context ?? "").length <= CARD.contextChars;
}

/** How long ago an agent that was waiting stopped asking for the answer, or null if it has not. */
export function abandonedFor(request: AgentRequest, now: number): string | null {
  if (request.status !== "pending" || !request.blocking || !request.lastPolledAt) return null;
  const quiet = now - Date.parse(request.lastPolledAt);
  return quiet > POLL_OVERDUE_MS ? formatDuration(quiet) : null;
}

export function waitOf(request: AgentRequest, now: number): string {
  const waited = formatDuration(now - Date.parse(request.createdAt));
  const expiry = request.expiresAt ? ` · expires in ${formatDuration(Date.parse(request.expiresAt) - now)}` : "";
  return (request.blocking ? `Waiting ${waited}` : `Asked ${waited} ago`) + expiry;
}

const OUTCOMES = { approved: "Approved", rejected: "Rejected", answered: "Answered" };

export function outcomeOf({ decision, status }: AgentRequest): string {
  if (!decision) return { pending: "Waiting", expired: "Expired unanswered" }[status as string] ?? "Withdrawn";
  const by = decision.by.kind === "rule" ? `the rule “${decision.by.name}”` : decision.by.name;
  return `${OUTCOMES[decision.outcome]}${decision.input === undefined ? "" : " with edits"} by ${by}`;
}
