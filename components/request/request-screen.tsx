import { Check, X } from "lucide-react";
import { ActionView } from "@/components/agent-text/action-view";
import { Words } from "@/components/agent-text/text";
import { RunLines } from "@/components/run/run-lines";
import { ActionBar } from "@/components/ui/action-bar";
import { ButtonLink } from "@/components/ui/button";
import { Card, CardList, LinkRow, Row } from "@/components/ui/card";
import { LocalTime } from "@/components/ui/local-time";
import { PageHeader } from "@/components/ui/page-header";
import { Panes } from "@/components/ui/panes";
import { Section } from "@/components/ui/section";
import { StatusLabel } from "@/components/ui/status-label";
import { presentAction } from "@/lib/protocol/present/action";
import { plainText } from "@/lib/protocol/present/agent-text";
import { dangerOf } from "@/lib/protocol/present/danger";
import { commitLines, fitsCard, outcomeOf, type ShownRequest, waitOf } from "@/lib/protocol/present/request";
import { asShown, placeOf, runLines } from "@/lib/protocol/present/run";
import type { AgentRequest } from "@/lib/protocol/requests";
import type { Run } from "@/lib/protocol/runs";
import { clip } from "@/lib/protocol/text";
import { AnswerForm } from "./answer-form";
import { ApprovalBar } from "./approval-bar";
import { AtTerminal } from "./at-terminal";
import { Delivery } from "./delivery";
import { RequestBody } from "./request-body";

export function RequestStatus({ request, now }: { request: AgentRequest; now: number }) {
  if (request.status === "pending") return <StatusLabel tone="ask">{waitOf(request, now)}</StatusLabel>;
  const icon = request.decision ? (request.decision.outcome === "rejected" ? X : Check) : undefined;
  return (
    <StatusLabel tone="muted" icon={icon}>
      {outcomeOf(request)}
    </StatusLabel>
  );
}

interface Props {
  request: ShownRequest;
  run: Run;
  /** A rule could approve this action. */
  fitsRule: boolean;
  /** Another request that is waiting. */
  nextId: string | null;
  canDecide: boolean;
  now: number;
}

export function RequestScreen({ request, run, fitsRule, nextId, canDecide, now }: Props) {
  const action = request.action ? presentAction(request.action) : null;
  const danger = request.action ? dangerOf(request.action) : null;
  const lines = runLines(run);
  const goal = run.goal && `Goal: ${clip(run.goal, 600)}`;
  const lastWords = request.context && run.lastWords && `Last said: ${clip(run.lastWords, 400)}`;
  const notes = [goal, lastWords].flatMap((note) => note || []);
  const shown = [...asShown([...commitLines(request), ...lines]), ...notes];
  const closed = request.status !== "pending";
  const outcome = closed && (
    <div className="grid gap-2 lg:grid-cols-[6fr_5fr] lg:gap-8">
      <ButtonLink href={nextId ? `/requests/${nextId}` : "/"} className="lg:order-last">
        {nextId ? "Next request" : "Back to Now"}
      </ButtonLink>
      <Delivery request={request} />
    </div>
  );

  const page = (
    <>
      <PageHeader
        tabTitle={clip(plainText(request.title), 80)}
        back={{ href: "/", label: "Now" }}
        title={
          <span className={request.title.length > 120 ? "block text-lg leading-snug" : undefined}>
            <Words max={Infinity}>{request.title}</Words>
          </span>
        }
        description={
          <>
            <RequestStatus request={request} now={now} /> · asked <LocalTime at={request.createdAt} />
            {!request.blocking && !closed && " · the agent works on meanwhile"}
          </>
        }
      />
      <Panes
        main={
          <RequestBody
            {...{ request, action, danger, now }}
            lastWords={run.lastWords}
            canAnswer={canDecide && !request.terminalOnly}
            offerRule={canDecide && fitsRule && request.decision?.outcome !== "rejected"}
          />
        }
        side={
          <>
            <Section title="Where the run stands">
              <CardList>
                <LinkRow href={`/runs/${run.id}`}>
                  <p className="font-semibold">
                    <Words max={200}>{run.title}</Words>
                  </p>
                  <p className="text-muted text-sm">
                    <Words>{placeOf(run)}</Words>
                  </p>
                </LinkRow>
                <Row className="space-y-1.5">
                  <RunLines lines={lines} />
                  {notes.map((note) => (
                    <p key={note} className="text-muted text-sm">
                      <Words>{note}</Words>
                    </p>
                  ))}
                </Row>
              </CardList>
            </Section>
            {!canDecide && (
              <Section title="Decision">
                {closed ? (
                  <Delivery request={request} />
                ) : (
                  <Card>You are a viewer. A reviewer or an owner decides.</Card>
                )}
              </Section>
            )}
          </>
        }
      />
    </>
  );
  if (!canDecide) return page;
  if (request.terminalOnly) {
    return (
      <>
        {page}
        <ActionBar>{outcome || <AtTerminal host={run.host} />}</ActionBar>
      </>
    );
  }
  if (request.kind === "question") {
    return (
      <AnswerForm requestId={request.id} questions={request.questions ?? []} shown={shown} outcome={outcome}>
        {page}
      </AnswerForm>
    );
  }
  return (
    <>
      {page}
      <ApprovalBar
        requestId={request.id}
        {...{ shown, danger, outcome }}
        hold={request.hold}
        preview={danger && action && fitsCard(action) && <ActionView action={action} />}
        editable={request.editable ? (request.action ?? null) : null}
      />
    </>
  );
}
