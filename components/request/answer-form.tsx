"use client";

import { createContext, type ReactNode, useContext } from "react";
import { ActionBar } from "@/components/ui/action-bar";
import { Button } from "@/components/ui/button";
import { ErrorText } from "@/components/ui/notice";
import { Steady } from "@/components/ui/steady";
import { useDraft } from "@/components/ui/use-draft";
import { useHydrated } from "@/components/ui/use-hydrated";
import type { Question } from "@/lib/protocol/requests";
import { QuestionField, type Reply, textIsNote } from "./question-field";
import { useDecision } from "./use-decision";

const NO_REPLY: Reply = { chosen: [], text: "" };

const Replies = createContext({ replies: [] as Reply[], setReplies: (_replies: Reply[]) => {} });

interface Props {
  requestId: string;
  questions: Question[];
  shown: string[];
  /** What became of the request, once it is closed. */
  outcome: ReactNode;
  /** The page, with `QuestionFields` somewhere in it. */
  children: ReactNode;
}

export function AnswerForm({ requestId, questions, shown, outcome, children }: Props) {
  const { decide, busy, error, lost } = useDecision(requestId, shown);
  const [replies, setReplies] = useDraft(
    `answers.${requestId}`,
    questions.map(() => NO_REPLY),
  );
  const read = questions.map((question, at) => {
    const reply = replies[at] ?? NO_REPLY;
    const typed = reply.text.trim() ? [reply.text.trim()] : [];
    const isNote = textIsNote(question, reply);
    return { id: question.id, typed, answer: [...reply.chosen, ...(isNote ? [] : typed)], notes: isNote ? typed : [] };
  });
  const open = read.filter(({ answer }) => answer.length === 0).length;
  const answers = Object.fromEntries(read.map(({ id, answer }) => [id, answer]));
  const send = () => decide({ outcome: "answered", answers, note: read.flatMap(({ notes }) => notes).join("\n") });
  const decline = () => decide({ outcome: "rejected", note: read.flatMap(({ typed }) => typed).join("\n") });

  return (
    <Replies value={{ replies, setReplies }}>
      {children}
      <ActionBar>
        <ErrorText>{(!outcome || lost) && error}</ErrorText>
        {outcome || (
          <Steady fixed className="grid grid-cols-[2fr_3fr] gap-2 lg:max-w-md">
            <Button busy={busy} data-focus-key="r" onClick={decline}>
              Decline
            </Button>
            <Button variant="primary" busy={busy} disabled={open > 0} data-focus-key="a" onClick={send}>
              {open > 0 && questions.length > 1 ? `${open} left to answer` : "Send answer"}
            </Button>
          </Steady>
        )}
      </ActionBar>
    </Replies>
  );
}

export function QuestionFields({ questions, title }: { questions: Question[]; title: string }) {
  const { replies, setReplies } = useContext(Replies);
  const hydrated = useHydrated();
  return (
    <fieldset disabled={!hydrated} className="min-w-0 space-y-6">
      {questions.map((question, at) => (
        <QuestionField
          key={question.id}
          question={question}
          hideText={question.text === title && !question.multiple}
          reply={replies[at] ?? NO_REPLY}
          onChange={(reply) => setReplies(replies.with(at, reply))}
        />
      ))}
    </fieldset>
  );
}
