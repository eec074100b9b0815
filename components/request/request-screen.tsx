import { Check, X } from "lucide-react";
import { ActionView } from "@/components/agent-text/action-view";
import { AgentText } from "@/components/agent-text/text";
import { RunLines } from "@/components/run/run-lines";
import { ActionBar } from "@/components/ui/action-bar";
import { ButtonLink } from "@/components/ui/button";
import { Card, CardList, LinkRow, Row } from "@/components/ui/card";
import { LocalTime } from "@/components/ui/local-time";
import { PageHeader } from "@/components/ui/page-header";
import { Panes } from "@/components/ui/panes";
import { Section } from "@/components/ui/section";
import { StatusLabel } from "@/components/ui/status-label";
import { plainText, plainTitle } from "@/lib/present/agent-text";
import { toDecidable } from "@/lib/present/decidable";
import { commitLines, fitsCard, outcomeLabel, type ShownRequest } from "@/lib/present/request";
import { linesForAudit, onlyAsked, progressLine, runContextLabel, runLines } from "@/lib/present/run";
import { requestAction, requestHeading } from "@/lib/present/said-once";
import type { AgentRequest } from "@/lib/protocol/requests";
import type { Run } from "@/lib/protocol/runs";
import { clip } from "@/lib/text/format";
import { AnswerBar } from "./answer-form";
import { ApprovalBar } from "./approval-bar";
import { AskedOf } from "./asked-of";
import { AtTerminal } from "./at-terminal";
import { Delivery } from "./delivery";
import { RequestBody } from "./request-body";
import { WaitLabel } from "./wait-label";

function RequestStatus({ request, now }: { request: AgentRequest; now: number }) {
  if (request.status === "pending")
    return (
      <StatusLabel tone="ask">
        <WaitLabel request={request} now={now} />
      </StatusLabel>
    );
  const icon = request.decision ? (request.decision.outcome === "rejected" ? X : Check) : undefined;
  return (
    <StatusLabel tone="muted" icon={icon}>
      {outcomeLabel(request)}
    </StatusLabel>
  );
}

/** Leaves out what is true of nearly every run in the middle of its work, unless the request would ship that work. */
function linesWorthSaying(run: Run, request: ShownRequest) {
  const lines = runLines(run, request);
  const { trend, series } = run.progress;
  const hasNoChecks = trend === "unknown" && series.length === 0;
  const isUnconfirmed = trend === "passing" && !run.verified && !request.push && !request.commit;
  return hasNoChecks || isUnconfirmed ? lines.filter(({ text }) => text !== progressLine(run).text) : lines;
}

const whyNotMine = ({ approvers }: ShownRequest) =>
  approvers
    ? "Only a reviewer or an owner who is among its approvers decides."
    : "You are a viewer. A reviewer or an owner decides.";

interface Props {
  request: ShownRequest;
  run: Run;
  /** A rule could approve this action. */
  fitsRule: boolean;
  /** Another request that is waiting. */
  nextId: string | null;
  nowHref: string;
  now: number;
}

export function RequestScreen({ request, run, fitsRule, nextId, nowHref, now }: Props) {
  const { canDecide } = request;
  const action = requestAction(request, run.folder);
  const heading = requestHeading(request, action);
  const decidable = toDecidable(request);
  const lines = linesWorthSaying(run, request);
  const goal = run.goal && run.goal.trim() !== run.title.trim() && `Goal: ${clip(run.goal, 600)}`;
  const lastWords =
    request.context &&
    run.lastWords &&
    !request.context.includes(run.lastWords.slice(0, 200)) &&
    `Last said: ${clip(run.lastWords, 400)}`;
  const notes = [goal, lastWords].flatMap((note) => note || []);
  const shown = [...linesForAudit([...commitLines(request), ...lines]), ...notes];
  const closed = request.status !== "pending";
  const outcome = closed && (
    <div className="grid gap-2 lg:grid-cols-[6fr_5fr] lg:gap-8">
      <ButtonLink href={nextId ? `/requests/${nextId}` : nowHref} className="lg:order-last">
        {nextId ? "Next request" : "Back to Now"}
      </ButtonLink>
      <Delivery request={request} run={run} />
    </div>
  );

  const page = (
    <>
      <PageHeader
        tabTitle={clip(plainText(request.title), 80)}
        back={{ href: nowHref, label: "Now", isFallback: true }}
        title={
          <span className={heading.length > 120 ? "block text-lg leading-snug" : undefined}>
            <AgentText max={Infinity}>{heading}</AgentText>
          </span>
        }
        description={
          <>
            <RequestStatus request={request} now={now} /> · asked <LocalTime at={request.createdAt} />
            {!request.blocking && !request.hold && !closed && " · the agent works on meanwhile"}
          </>
        }
      />
      <div className="mb-3 empty:hidden">
        <AskedOf request={request} />
      </div>
      <Panes
        main={
          <RequestBody
            {...{ request, action, decidable, now }}
            lastWords={run.lastWords}
            canAnswer={canDecide && !request.terminalOnly}
            offerRule={canDecide && fitsRule && request.decision?.outcome !== "rejected"}
          />
        }
        side={
          <>
            <Section title="Run">
              <CardList>
                <LinkRow href={`/runs/${run.id}`}>
                  <p className="font-semibold">
                    <AgentText max={200}>
                      {onlyAsked(run) ? "Asked from the command line" : plainTitle(run.title)}
                    </AgentText>
                  </p>
                  <p className="text-muted text-sm">
                    <AgentText>{runContextLabel(run)}</AgentText>
                  </p>
                </LinkRow>
                {lines.length + notes.length > 0 && (
                  <Row className="space-y-1.5">
                    <RunLines lines={lines} />
                    {notes.map((note) => (
                      <p key={note} className="text-muted text-sm">
                        <AgentText>{note}</AgentText>
                      </p>
                    ))}
                  </Row>
                )}
              </CardList>
            </Section>
            {!canDecide && (
              <Section title="Decision">
                {closed ? <Delivery request={request} run={run} /> : <Card>{whyNotMine(request)}</Card>}
              </Section>
            )}
          </>
        }
      />
    </>
  );
  if (!canDecide) return page;
  const controls = { request: decidable, shown, outcome };
  return (
    <>
      {page}
      {request.terminalOnly ? (
        <ActionBar>{outcome || <AtTerminal host={run.host} />}</ActionBar>
      ) : request.kind === "question" ? (
        <AnswerBar key={request.id} {...controls} questions={request.questions ?? []} />
      ) : (
        <ApprovalBar
          key={request.id}
          {...controls}
          preview={decidable.danger && action && fitsCard(action) && <ActionView action={action} />}
        />
      )}
    </>
  );
}
