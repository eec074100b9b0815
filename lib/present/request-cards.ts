import type { Action, AgentRequest } from "../protocol/requests";
import type { Run } from "../protocol/runs";
import { clip } from "../text/format";
import { groupBy } from "../values/group-by";
import { canonicalJson, isObject } from "../values/json";
import { presentAction, toolToName } from "./action";
import { plainTitle } from "./agent-text";
import type { ShownRequest } from "./request";
import { onlyAsked, progressLine, type RunLine, runLines } from "./run";
import { hasChecks, isFailing } from "./run-row";

/** A request with its run, and the top of that run's family. */
export interface Asked {
  request: ShownRequest;
  run: Run;
  root: Run;
}

/** What one card decides: a request, or several for the same action. */
export type CardOfRequests = [Asked, ...Asked[]];

/** The fields in which the agent CLIs let a model say why it makes a call. */
const REASONS = ["description", "instruction", "justification"];

const isOrdinary = (action: Action) => toolToName(presentAction(action)) === null;

/** Only for an ordinary shell or editor: to a tool that files an issue, the description is the action. */
export function splitReason(action: Action): { action: Action; reason?: string } {
  if (!isObject(action.input) || !action.tool || !isOrdinary(action)) return { action };
  const fields = Object.entries(action.input);
  const reasons = fields.filter(([name, value]) => REASONS.includes(name) && typeof value === "string");
  const input = Object.fromEntries(fields.filter((field) => !reasons.includes(field)));
  return { action: { ...action, input }, reason: reasons.map(([, value]) => value).join(" ") || undefined };
}

function isPush({ action, push }: AgentRequest): boolean {
  const words = (action ? presentAction(action).parts : []).flatMap((part) =>
    part.kind === "command" ? part.text.split(/[^\w-]+/) : [],
  );
  return push !== undefined || (words.includes("git") && words.includes("push"));
}

/** Equal for requests of which a person who has seen one has seen all. Any other request is known by its id. */
function identityOf(request: ShownRequest): string {
  const { kind, action, masked, hold, terminalOnly, endsRunIfRejected, push } = request;
  const isPlain = kind === "approval" && !masked && !hold && !terminalOnly && !endsRunIfRejected;
  // With no input, only the words say what is asked. With no preview, two pushes may send anything.
  const input = action?.input ?? {};
  const saysAll = action?.tool && (!isObject(input) || Object.keys(input).length > 0) && (push || !isPush(request));
  if (!isPlain || !saysAll) return request.id;
  const { project, blocking, commit, evidence, approvers, runOwnerId } = request;
  // A command or an edit speaks for itself. What another tool does with `{env: "prod"}` may be only in the words.
  const words = isOrdinary(action) ? undefined : [request.title, request.context ?? null];
  const what = { action: splitReason(action).action, words, push, commit, evidence };
  return canonicalJson({ project, blocking, approvers, runOwnerId, ...what });
}

/** Each card has the place of its first request. One that has closed is left out while others on its card still wait. */
export function toCards(all: Asked[]): CardOfRequests[] {
  return [...groupBy(all, ({ request }) => identityOf(request)).values()].map((same) => {
    const [first, ...rest] = same.filter(({ request }) => request.status === "pending");
    return first ? [first, ...rest] : same;
  });
}

/** What a card says of the run: its findings, and its checks where they bear on the decision. */
export function linesOnCard({ request, run }: Asked): RunLine[] {
  // When the server paused the run to ask, the request's context already quotes the finding.
  if (request.hold === "budget") return [];
  if (request.hold) return hasChecks(run) ? [progressLine(run)] : [];
  const checksMatter = hasChecks(run) && (!request.action || request.commit || isPush(request) || isFailing(run));
  return runLines(run, request).slice(checksMatter ? 0 : 1);
}

/** "Parent › child", or nothing for a run that is no more than its request. */
export const askerOf = ({ root, run }: Asked) =>
  [...new Set([root, run])]
    .filter((one) => !onlyAsked(one))
    .map(({ title }) => clip(plainTitle(title), 60))
    .join(" › ");
