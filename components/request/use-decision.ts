import { useContext, useState } from "react";
import { DraftAuthor, useDraft } from "@/components/ui/use-draft";
import { useWrite } from "@/components/ui/use-write";
import { dangerOf } from "@/lib/present/danger";
import { type DecisionDraft, NO_DRAFT, readEdit } from "@/lib/present/decision-draft";
import type { Decidable } from "@/lib/present/request";
import type { DecisionInput } from "@/lib/protocol/requests";
import { SENT_DECISIONS, type SentDecision, sentDecisionsOf } from "./sent-decisions";

export const decisionDraftName = (requestId: string) => `request.${requestId}`;

/** The one draft of a request, with the edit that it holds and why the action, so edited, looks destructive. */
export function useDecisionDraft(request: Decidable) {
  const [draft, setDraft] = useDraft(decisionDraftName(request.id), NO_DRAFT);
  const edit = readEdit(request.editable, draft.edit);
  return {
    draft,
    edit,
    danger: edit ? dangerOf({ tool: request.editable?.tool, input: edit.input }) : request.danger,
    change: (changes: Partial<DecisionDraft>) => setDraft({ ...draft, ...changes }),
    discard: () => setDraft(null),
  };
}

const NONE_SENT: SentDecision[] = [];

export const useSentDecisions = () => useDraft(SENT_DECISIONS, NONE_SENT)[0];

/** Sends the draft as a decision. `shown` is what the screen said about the run, for the audit log. */
export function useDecision(request: Decidable, shown: string[]) {
  const { write, busy, sending, error, setError } = useWrite();
  const drafted = useDecisionDraft(request);
  const author = useContext(DraftAuthor);
  const [outcome, setOutcome] = useState<DecisionInput["outcome"] | null>(null);
  const { draft, edit, change } = drafted;

  async function decide(decision: DecisionInput): Promise<void> {
    setOutcome(decision.outcome);
    const note = decision.note?.trim() || undefined;
    const body = { ...decision, note, shown };
    const result = await sentDecisionsOf(author).send({ requestId: request.id, title: request.title, body }, () =>
      write("POST", `/api/v1/requests/${request.id}/decision`, body),
    );
    // The draft stays until the screen shows the decision, or the original action would show for a moment.
    if (result.ok) change({ sent: true });
    // The notice above the screen tells of these, and follows an outage to its end.
    else if ([404, 409, 503].includes(result.status)) setError(null);
  }

  return {
    ...drafted,
    busy,
    error,
    /** The outcome that is on its way. */
    sending: sending ? outcome : null,
    decide,
    approve: () => (edit?.error ? undefined : decide({ outcome: "approved", input: edit?.input, note: draft.note })),
    reject: () => decide({ outcome: "rejected", note: draft.note }),
  };
}

export type Deciding = ReturnType<typeof useDecision>;
