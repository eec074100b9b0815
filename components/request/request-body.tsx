import { ShieldCheck } from "lucide-react";
import { Children } from "react";
import { ActionView } from "@/components/agent-text/action-view";
import { Markdown } from "@/components/agent-text/markdown";
import { Exact, OutsideLink, Words } from "@/components/agent-text/text";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Section } from "@/components/ui/section";
import { presentAction, type ShownAction, toolToName } from "@/lib/protocol/present/action";
import type { ShownRequest } from "@/lib/protocol/present/request";
import type { AgentRequest, Question } from "@/lib/protocol/requests";
import { QuestionFields } from "./answer-form";
import { Cautions } from "./cautions";

const VERBS = { command: "to run", diff: "to edit", write: "to write", plan: "to follow this plan" };

function QuestionText({ question, answer }: { question: Question; answer?: string[] }) {
  return (
    <div>
      <p className="text-muted text-sm">
        <Words>{question.text}</Words>
      </p>
      <p className={answer ? "whitespace-pre-wrap font-semibold" : undefined}>
        <Words max={Infinity}>
          {answer?.join(", ") ?? question.options?.map(({ label }) => label).join(" / ") ?? ""}
        </Words>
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
                <Words max={Infinity}>{text}</Words>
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
  danger: string | null;
  /** Stands in for a context that the request lacks. */
  lastWords: string | null;
  canAnswer: boolean;
  /** Whether to offer a rule for this action. */
  offerRule: boolean;
  now: number;
}

/** What is asked and why, in full. */
export function RequestBody({ request, action, danger, lastWords, canAnswer, offerRule, now }: Props) {
  const { questions = [], evidence = [], decision } = request;
  const pending = request.status === "pending";
  const says = request.context || (pending ? lastWords : null);
  const verb = action?.parts[0] ? VERBS[action.parts[0].kind] : "to call a tool";
  const answers = new Map(Object.entries(decision?.answers ?? {}));
  const link = ({ url, label }: (typeof evidence)[number]) => (
    <li>
      <OutsideLink url={url} label={label} />
    </li>
  );
  return (
    <>
      <div className="space-y-2 empty:hidden [&:empty+section]:mt-0">
        <Cautions request={request} action={action} danger={pending ? danger : null} now={now} />
      </div>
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
                with the tool <Exact>{action.tool}</Exact>
              </span>
            )
          }
        >
          <Card>
            <ActionView action={action} />
          </Card>
          {offerRule && (
            <ButtonLink variant="quiet" href={`/settings/rules/new?request=${request.id}`} className="-my-2 px-0.5">
              <ShieldCheck aria-hidden className="size-4" />
              <span className="underline underline-offset-2">Always allow this</span>
            </ButtonLink>
          )}
        </Section>
      )}
      {evidence.length > 0 && (
        <Section title="Evidence">
          <Card className="py-1">
            <ul>{Children.toArray(evidence.map(link))}</ul>
          </Card>
        </Section>
      )}
      {request.kind === "question" && (
        <Section title={answers.size > 0 ? "The answer" : "It asks"}>
          <Card className="space-y-3">
            {pending && canAnswer ? (
              <QuestionFields questions={questions} title={request.title} />
            ) : (
              questions.map((one) => <QuestionText key={one.id} question={one} answer={answers.get(one.id)} />)
            )}
          </Card>
        </Section>
      )}
      <DecisionDetails request={request} />
    </>
  );
}
