import type { AgentRequest } from "../requests";
import { formatDuration } from "../text";
import { AT_THE_TERMINAL, INTERRUPTED, PROCESS_ENDED } from "../withdrawal";
import { linesShown, type ShownAction } from "./action";
import type { RunLine } from "./run";

/** Why the server itself has paused a run to ask. Rejecting such a request stops the run. */
export type Hold = "limit" | "stuck";

export interface ShownRequest extends AgentRequest {
  hold: Hold | null;
  /** The run's last verified commit. Looked up only for a pending request that names a commit. */
  verifiedCommit: string | null;
}

/** What a card on the Now screen has room for. */
export const CARD = { lines: 10, chars: 500, titleChars: 200, contextChars: 280 };
/** A waiting agent asks at least every 55 s. */
const POLL_OVERDUE_MS = 70_000;

export function fitsCard(action: ShownAction): boolean {
  const lines = linesShown(action);
  const isPlan = action.parts.some(({ kind }) => kind === "plan");
  return !isPlan && lines.length <= CARD.lines && lines.join("").length <= CARD.chars;
}

/** Markdown that does not show all of its text: a link's address, an image or a definition. */
const HIDES_TEXT = /\]\(|\]:/;

/** Whether its card shows all that would be approved. Without an action, that is the title and the context. */
export function isWholeOnCard(request: AgentRequest, action: ShownAction | null): boolean {
  if (request.kind !== "approval" || request.masked || request.title.length > CARD.titleChars) return false;
  const { context = "" } = request;
  return action ? fitsCard(action) : context.length <= CARD.contextChars && !HIDES_TEXT.test(context);
}

/** How long ago an agent that was waiting stopped asking for the answer, or null if it has not. */
export function abandonedFor(request: AgentRequest, now: number): string | null {
  if (request.status !== "pending" || !request.blocking || !request.lastPolledAt) return null;
  const quiet = now - Date.parse(request.lastPolledAt);
  return quiet > POLL_OVERDUE_MS ? formatDuration(quiet) : null;
}

const SHORT_COMMIT = 7;

function isSameCommit(one: string, other: string): boolean {
  const length = Math.max(SHORT_COMMIT, Math.min(one.length, other.length));
  return one.slice(0, length).toLowerCase() === other.slice(0, length).toLowerCase();
}

/** A warning when what would be approved is not what the checks last passed on. */
export function commitLines({ kind, status, commit, verifiedCommit }: ShownRequest): RunLine[] {
  if (kind !== "approval" || status !== "pending" || !commit) return [];
  if (verifiedCommit && isSameCommit(commit, verifiedCommit)) return [];
  const short = (id: string) => `\`${/^[\da-f]{13,}$/i.test(id) ? id.slice(0, 12) : id}\``;
  const checked = verifiedCommit ? `last passed on ${short(verifiedCommit)}` : "have passed on no named commit";
  return [
    { tone: "warn", label: "Not the verified commit", text: `This is for ${short(commit)}. The checks ${checked}.` },
  ];
}

export function waitOf(request: AgentRequest, now: number): string {
  const waited = formatDuration(now - Date.parse(request.createdAt));
  const expiry = request.expiresAt ? ` · expires in ${formatDuration(Date.parse(request.expiresAt) - now)}` : "";
  return (request.blocking ? `Waiting ${waited}` : `Asked ${waited} ago`) + expiry;
}

const OUTCOMES = { approved: "Approved", rejected: "Rejected", answered: "Answered" };

function withdrawnAs(reason: string | null): string {
  if (reason === AT_THE_TERMINAL) return "Answered elsewhere";
  return reason === PROCESS_ENDED || reason === INTERRUPTED ? "The waiting process has ended" : "Withdrawn";
}

export function outcomeOf({ decision, status, closedReason }: AgentRequest): string {
  if (status === "withdrawn") return withdrawnAs(closedReason ?? null);
  if (!decision) return status === "expired" ? "Expired unanswered" : "Waiting";
  const by = decision.by.kind === "rule" ? `the rule “${decision.by.name}”` : decision.by.name;
  return `${OUTCOMES[decision.outcome]}${decision.input === undefined ? "" : " with edits"} by ${by}`;
}
