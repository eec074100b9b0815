import { AskedOf } from "@/components/request/asked-of";
import { AtTerminal } from "@/components/request/at-terminal";
import { Cautions } from "@/components/request/cautions";
import { Delivery } from "@/components/request/delivery";
import { DangerNotice, DraftedAction, DraftedWords, UnsentDraft } from "@/components/request/drafted";
import { RunLines } from "@/components/run/run-lines";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { toDecidable } from "@/lib/present/decidable";
import { commitLines, isWholeOnCard } from "@/lib/present/request";
import { type Asked, askerOf, linesOnCard } from "@/lib/present/request-cards";
import { linesForAudit, runPlace } from "@/lib/present/run";
import { requestAction } from "@/lib/present/said-once";
import { clip } from "@/lib/text/format";
import { CardHeading } from "./card-heading";
import { CardAction, CardContext, CardEvidence, cardTitle, standingWith, waitedFor } from "./card-parts";
import { QuickDecision } from "./quick-decision";

export function RequestCard({ asked, now }: { asked: Asked; now: number }) {
  const { request, run, root } = asked;
  const { canDecide } = request;
  const href = `/requests/${request.id}`;
  const action = requestAction(request, run.folder);
  const decidable = toDecidable(request);
  const asAsked = <CardAction action={action} />;
  const lines = linesOnCard(asked);
  const pending = request.status === "pending";
  const approvedInstead =
    request.decision?.input !== undefined &&
    requestAction({ ...request, action: { tool: request.action?.tool, input: request.decision.input } }, run.folder);
  const review = (
    <ButtonLink href={href} variant="primary" className="relative w-full">
      {request.kind === "question" ? "Answer" : "Review"}
    </ButtonLink>
  );
  return (
    <Card role="article" aria-label={clip(request.title, 100)} className="relative space-y-2 py-3 hover:border-edge">
      <CardHeading
        figure={waitedFor(request, now)}
        href={href}
        title={cardTitle(request, action)}
        about={standingWith(request, now, [askerOf(asked), runPlace(run)])}
      />
      <CardContext context={request.context} />
      {pending ? (
        <DraftedAction request={decidable} onCard>
          {asAsked}
        </DraftedAction>
      ) : (
        <CardAction action={approvedInstead || action} />
      )}
      <CardEvidence request={request} />
      {pending && <DangerNotice request={decidable} />}
      <Cautions request={request} action={action} now={now} />
      <RunLines lines={lines} />
      <AskedOf request={request} />
      {pending ? <DraftedWords request={decidable} /> : <UnsentDraft request={decidable} decision={request.decision} />}
      {!pending ? (
        <Delivery request={request} run={run} />
      ) : request.terminalOnly ? (
        <AtTerminal host={run.host ?? root.host} />
      ) : canDecide && isWholeOnCard(request, action) ? (
        <QuickDecision
          request={decidable}
          shown={linesForAudit([...commitLines(request), ...lines])}
          preview={decidable.danger && asAsked}
          review={review}
        />
      ) : (
        canDecide && review
      )}
    </Card>
  );
}
