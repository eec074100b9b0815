// A decision is kept like a draft from before it is sent until the person knows what became of it, since the card that
// sent it, or the whole page, may be gone before the reply comes.

import { type ApiResult, callApi, TIMEOUT_MS } from "@/components/ui/call-api";
import { readDraft, writeDraft } from "@/components/ui/draft-store";
import type { AgentRequest, DecisionInput } from "@/lib/protocol/requests";

export interface SentDecision {
  requestId: string;
  title: string;
  body: DecisionInput;
  sentAt: number;
  /** `waiting`: it is not recorded, and the request is open. `lost`: it never can be. */
  state: "sending" | "unknown" | "waiting" | "lost" | "recorded";
  reason?: string;
}

export const SENT_DECISIONS = "sent-decisions";

export const isSettled = ({ state }: SentDecision) => state === "lost" || state === "recorded";

const isTooLate = (result: ApiResult<unknown>) => !result.ok && (result.status === 409 || result.status === 404);

/** `author` is the id of whoever is signed in. */
export function sentDecisionsOf(author: string) {
  const key = `${author}.${SENT_DECISIONS}`;
  const all = () => (readDraft(key) ?? []) as SentDecision[];
  const others = ({ requestId }: SentDecision) => all().filter((one) => one.requestId !== requestId);
  const dismiss = (sent: SentDecision) => writeDraft(key, others(sent));

  /** Changes nothing if this try was dismissed, settled, or followed by another. */
  function update(sent: SentDecision, changes: Pick<SentDecision, "state" | "reason">): void {
    const isThis = (one: SentDecision) => one.requestId === sent.requestId && one.sentAt === sent.sentAt;
    writeDraft(
      key,
      all().map((one) => (isThis(one) && !isSettled(one) ? { ...one, ...changes } : one)),
    );
  }

  async function send(what: Omit<SentDecision, "sentAt" | "state">, post: () => Promise<ApiResult<unknown>>) {
    const sent: SentDecision = { ...what, sentAt: Date.now(), state: "sending" };
    writeDraft(key, [...others(sent), sent]);
    const result = await post();
    if (result.ok) dismiss(sent);
    else if (result.status < 400 || result.status >= 500) update(sent, { state: "unknown" });
    else update(sent, { state: isTooLate(result) ? "lost" : "waiting", reason: result.detail });
    return result;
  }

  async function check(sent: SentDecision): Promise<void> {
    if (sent.state === "sending") {
      // Past the timeout, the page that sent it has closed.
      if (Math.abs(Date.now() - sent.sentAt) <= TIMEOUT_MS) return;
      update(sent, { state: "unknown" });
    }
    const path = `/api/v1/requests/${sent.requestId}`;
    const found = await callApi<AgentRequest>("GET", path);
    if (!found.ok) {
      if (found.status === 404) update(sent, { state: "unknown", reason: "The request has been deleted." });
      return;
    }
    if (found.data.status === "pending") {
      if (sent.state !== "waiting") update(sent, { state: "waiting", reason: "The request still waits for you." });
      return;
    }
    // A closed request cannot change, and the reply to a repeat says whether this decision is the one that closed it.
    const repeat = await callApi("POST", `${path}/decision`, sent.body, { readOnly: true });
    if (repeat.ok) update(sent, { state: "recorded", reason: undefined });
    else if (isTooLate(repeat)) update(sent, { state: "lost", reason: repeat.detail });
  }

  /** Finds out what became of each decision that is not settled. It never decides an open request. */
  const checkAll = () => Promise.all(all().map((sent) => (isSettled(sent) ? undefined : check(sent))));

  return { all, send, checkAll, dismiss };
}
