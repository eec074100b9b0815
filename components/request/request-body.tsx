import { ShieldCheck } from "lucide-react";
import { ActionView } from "@/components/agent-text/action-view";
import { Markdown } from "@/components/agent-text/markdown";
import { AgentText, VerbatimText } from "@/components/agent-text/text";
import { Evidence } from "@/components/attachments/evidence";
import { PushPreview } from "@/components/changes/push-preview";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Section } from "@/components/ui/section";
import { presentAction, type ShownAction, toolToName } from "@/lib/present/action";
import { CARD, type Decidable, type ShownRequest } from "@/lib/present/request";
import type { AgentRequest, Question } from "@/lib/protocol/requests";
import { QuestionFields } from "./answer-form";
import { Cautions } from "./cautions";
import { DangerNotice, DraftedAction, UnlessEdited, UnsentDraft } from "./drafted";

const VERBS = { command: "to run", diff: "to edit", write: "to write", plan: "to follow this plan" };

function QuestionText({ question, answer, title }: { question: Question; answer?: string[]; title?: string }) {
  return (
    <div>
      {question.text !== title && (
        <p className="text-muted text-sm">
          <AgentText>{question.text}</AgentText>
        </p>
      )}
      <p className={answer ? "whitespace-pre-wrap font-semibold" : undefined}>
        <AgentText max={Infinity}>
          {answer?.join(", ") ?? question.options?.map(({ label }) => label).join(" / ") ?? ""}
        </AgentText>
      </p>
    </div>
  );
}

function DecisionDetails({ request: { decision, action, receiptNote } }: { request: AgentRequest }) {
  const notes = Object.entries({ "Note for the agent": decision?.note, "The harness replied": receiptNote });
  return (
    <>
      {decision?.input !== undefined && (
        <Section title="Approved instead">
          <Card>
            <ActionView action={presentAction({ tool: action?.tool, input: decision.input })} />
          </Card>
        </Section>
      )}
      {notes.map(
        ([title, text]) =>
          text && (
            <Section key={title} title={title}>
              <Card className="whitespace-pre-wrap">
                <AgentText max={Infinity}>{text}</AgentText>
              </Card>
            </Section>
          ),
      )}
    </>
  );
}

interface Props {
  request: ShownRequest;
  action: ShownAction | null;
  decidable: Decidable;
  /** Stands in for a context that the request lacks. */
  lastWords: string | null;
  canAnswer: boolean;
  /** Whether to offer a rule for this action. */
  offerRule: boolean;
  now: number;
}

/** What is asked and why, in full. */
export function RequestBody({ request, action, decidable, lastWords, canAnswer, offerRule, now }: Props) {
  const { questions = [], evidence = [], decision } = request;
  const pending = request.status === "pending";
  const says = request.context || (pending ? lastWords : null);
  const verb = action?.parts[0] ? VERBS[action.parts[0].kind] : "to call a tool";
  const answers = new Map(Object.entries(decision?.answers ?? {}));
  const hasAttachment = evidence.some(({ attachment }) => attachment);
  const shownEvidence = evidence.length > 0 && (
    <Section title="Evidence">
      <Card className={hasAttachment ? "pb-2" : "py-1"}>
        <Evidence entries={evidence} />
      </Card>
    </Section>
  );
  // Without options or an answer, its text is all that the card has.
  const [only, other] = questions;
  const saidByTitle = !other && (only?.options?.length || answers.size > 0) ? request.title : undefined;
  const asks = request.kind === "question" && (
    <Section title={answers.size > 0 ? "The answer" : "It asks"}>
      <Card className="space-y-3">
        {pending && canAnswer ? (
          <QuestionFields request={decidable} questions={questions} title={request.title} />
        ) : (
          questions.map((one) => (
            <QuestionText key={one.id} question={one} title={saidByTitle} answer={answers.get(one.id)} />
          ))
        )}
      </Card>
    </Section>
  );
  // Such a question cannot be answered without its image, so that comes before the options.
  const isAboutAttachment = request.kind === "question" && hasAttachment;
  // On a phone, more than a few lines above the options would leave only Decline in sight.
  const questionsFirst =
    action !== null ||
    evidence.length > 0 ||
    (says !== null && (says.length > CARD.contextChars || says.split("\n").length > 4));
  const asked = action && <ActionView action={action} />;
  return (
    <>
      <div className="space-y-2 empty:hidden [&:empty+section]:mt-0">
        {pending ? <DangerNotice request={decidable} /> : <UnsentDraft request={decidable} decision={decision} />}
        <Cautions request={request} action={action} now={now} />
      </div>
      {isAboutAttachment && shownEvidence}
      {questionsFirst && asks}{" "}
      {says && (
        <Section
          title={request.hold ? "Why Loopwatch asks" : request.context ? "The agent says" : "The agent last said"}
        >
          <Card>
            <Markdown>{says}</Markdown>
          </Card>
        </Section>
      )}
      {action && (
        <Section
          title={`It ${pending ? "wants" : "asked"} ${verb}`}
          aside={
            action.tool &&
            !toolToName(action) && (
              <span>
                with the tool <VerbatimText>{action.tool}</VerbatimText>
              </span>
            )
          }
        >
          <Card>{pending ? <DraftedAction request={decidable}>{asked}</DraftedAction> : asked}</Card>
          {offerRule && !decidable.danger && (
            <UnlessEdited request={decidable}>
              <ButtonLink variant="quiet" href={`/settings/rules/new?request=${request.id}`} className="-my-2 px-0.5">
                <ShieldCheck aria-hidden className="size-4" />
                <span className="underline underline-offset-2">Always allow this</span>
              </ButtonLink>
            </UnlessEdited>
          )}
        </Section>
      )}
      {request.push && (
        <Section title={pending ? "What would be pushed" : "What it asked to push"}>
          <Card>
            <PushPreview request={request} />
          </Card>
        </Section>
      )}
      {!isAboutAttachment && shownEvidence}
      {!questionsFirst && asks}
      <DecisionDetails request={request} />
    </>
  );
}
