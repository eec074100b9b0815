"use client";

import { type ReactNode, useState } from "react";
import { ActionBar } from "@/components/ui/action-bar";
import { Button } from "@/components/ui/button";
import { ErrorText } from "@/components/ui/notice";
import { TapGuard } from "@/components/ui/tap-guard";
import { useHydrated } from "@/components/ui/use-hydrated";
import { NO_REPLY, readReplies } from "@/lib/present/decision-draft";
import { answersEndRun, type Decidable } from "@/lib/present/request";
import type { Question } from "@/lib/protocol/requests";
import { QuestionField } from "./question-field";
import { ConfirmEnding, RejectButton } from "./reject-button";
import { useDecision, useDecisionDraft } from "./use-decision";

interface Asked {
  request: Decidable;
  questions: Question[];
}

/** `outcome` is what became of the request, once it is closed. */
export function AnswerBar({ request, questions, shown, outcome }: Asked & { shown: string[]; outcome: ReactNode }) {
  const deciding = useDecision(request, shown);
  const { draft, decide, busy, sending, error } = deciding;
  const [asking, setAsking] = useState(false);
  if (outcome) return <ActionBar>{outcome}</ActionBar>;
  const { open, answer, decline } = readReplies(questions, draft.replies);
  const send = () => decide(answer);
  const label = open > 0 && questions.length > 1 ? `${open} left to answer` : "Send answer";
  return (
    <ActionBar>
      <ErrorText>{error}</ErrorText>
      <TapGuard fixed className="mb-0 grid grid-cols-[2fr_3fr] gap-2 lg:max-w-md">
        <RejectButton {...{ request, deciding }} label="Decline" focusKey="r" onReject={() => decide(decline)} />
        <Button
          variant="primary"
          busy={busy}
          disabled={open > 0}
          data-focus-key="a"
          onClick={answersEndRun(questions, answer.answers) ? () => setAsking(true) : send}
        >
          {sending === "answered" ? "Sending…" : label}
        </Button>
      </TapGuard>
      <ConfirmEnding
        request={request}
        ending="give_up"
        open={asking}
        onClose={() => setAsking(false)}
        onConfirm={send}
      />
    </ActionBar>
  );
}

export function QuestionFields({ request, questions, title }: Asked & { title: string }) {
  const { draft, change } = useDecisionDraft(request);
  const replies = questions.map((_, at) => draft.replies[at] ?? NO_REPLY);
  const hydrated = useHydrated();
  return (
    <fieldset disabled={!hydrated} className="min-w-0 space-y-6">
      {questions.map((question, at) => (
        <QuestionField
          key={question.id}
          question={question}
          hideText={question.text === title && !question.multiple}
          reply={replies[at] ?? NO_REPLY}
          onChange={(reply) => change({ replies: replies.with(at, reply) })}
        />
      ))}
    </fieldset>
  );
}
