import { deciderOf } from "@/lib/protocol/decided-by";
import type { Action, AgentRequest, Question } from "../protocol/requests";
import type { Run } from "../protocol/runs";
import { AT_THE_TERMINAL, INTERRUPTED, PROCESS_ENDED } from "../protocol/withdrawal";
import { formatDuration } from "../text/format";
import { linesShown, type ShownAction } from "./action";
import type { Edit } from "./decision-draft";
import type { RunLine } from "./run";

/** Why the server itself has paused a run to ask. Rejecting stops the run, except for a budget's, which stays paused. */
export type Hold = "limit" | "stuck" | "budget";

export interface ShownRequest extends AgentRequest {
  hold: Hold | null;
  /** The run's last verified commit. Looked up only for a pending request that names a commit. */
  verifiedCommit: string | null;
  /** The reader may decide it, or could have while it was pending. */
  canDecide: boolean;
  /** Who has been asked, in words for the reader. */
  askedLine: string | null;
  /** The id of the run's owner, if it went to them first. */
  runOwnerId: string | null;
}

/** How a rejection ends the run: the server stops it, or the asker gives up. */
export type Ending = "stop" | "give_up";

export const endingOf = ({ hold, endsRunIfRejected }: ShownRequest): Ending | null =>
  hold && hold !== "budget" ? "stop" : endsRunIfRejected ? "give_up" : null;

export const answersEndRun = (questions: Question[], answers: Record<string, string[]>) =>
  Object.entries(answers).some(([id, given]) =>
    questions.find((one) => one.id === id)?.options?.some(({ label, endsRun }) => endsRun && given.includes(label)),
  );

/** What the controls in the browser need to know of a request. */
export interface Decidable {
  id: string;
  title: string;
  hold: Hold | null;
  ending: Ending | null;
  /** Why the action, as it was asked, looks destructive. */
  danger: string | null;
  /** The action, if it may be edited. */
  editable: Action | null;
}

/** What a card on the Now screen has room for. */
export const CARD = { lines: 10, chars: 500, titleChars: 200, contextChars: 280 };
/** A waiting agent asks at least every 55 s. */
export const POLL_OVERDUE_MS = 70_000;

const linesFitCard = (lines: string[]) => lines.length <= CARD.lines && lines.join("").length <= CARD.chars;

export const fitsCard = (action: ShownAction) =>
  !action.parts.some(({ kind }) => kind === "plan") && linesFitCard(linesShown(action));

export const editFitsCard = ({ fields }: Edit) => linesFitCard(fields.flatMap(({ text }) => text.split("\n")));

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
  if (kind !== "approval" || status !== "pending" || !commit || !verifiedCommit) return [];
  if (isSameCommit(commit, verifiedCommit)) return [];
  const short = (id: string) => `\`${/^[\da-f]{13,}$/i.test(id) ? id.slice(0, 12) : id}\``;
  const text = `This is for ${short(commit)}. The checks last passed on ${short(verifiedCommit)}.`;
  return [{ tone: "warn", label: "Not the verified commit", text }];
}

export interface DeliveryStep {
  label: string;
  at: string | null;
  state: "done" | "awaited" | "refused" | "ended";
}

const RUN_ENDED = {
  succeeded: "Run finished",
  failed: "Run failed",
  cancelled: "Run stopped",
  gave_up: "Run gave up",
  unknown: "Run ended",
};

/** Recorded, delivered, and what the run did then. Empty for a request that closed with no decision. */
export function deliverySteps(request: ShownRequest, run: Pick<Run, "outcome" | "finishedAt">): DeliveryStep[] {
  const { decision, deliveredAt, resumedAt, applied, questions = [] } = request;
  if (!decision) return [];
  const step = (done: string, at: string | null): DeliveryStep =>
    at ? { label: done, at, state: "done" } : { label: `Not ${done.toLowerCase()} yet`, at, state: "awaited" };
  const endsRun =
    decision.outcome === "rejected" ? endingOf(request) !== null : answersEndRun(questions, decision.answers ?? {});
  const ended: DeliveryStep | null = run.outcome && {
    label: RUN_ENDED[run.outcome],
    at: run.finishedAt,
    state: "ended",
  };
  return [
    step("Recorded", decision.at),
    applied === false ? { label: "Not applied", at: deliveredAt, state: "refused" } : step("Delivered", deliveredAt),
    resumedAt && !endsRun ? step("Resumed", resumedAt) : (ended ?? step(endsRun ? "Ended" : "Resumed", null)),
  ];
}

const OUTCOMES = { approved: "Approved", rejected: "Rejected", answered: "Answered" };

function withdrawnAs(reason: string | null): string {
  if (reason === AT_THE_TERMINAL) return "Answered elsewhere";
  return reason === PROCESS_ENDED || reason === INTERRUPTED ? "The waiting process has ended" : "Withdrawn";
}

export function outcomeLabel({ decision, status, closedReason }: AgentRequest): string {
  if (status === "withdrawn") return withdrawnAs(closedReason ?? null);
  if (!decision) return status === "expired" ? "Expired unanswered" : "Waiting";
  const by = deciderOf(decision.by);
  return `${OUTCOMES[decision.outcome]}${decision.input === undefined ? "" : " with edits"} by ${by}`;
}
