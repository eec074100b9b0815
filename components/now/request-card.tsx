import { ActionView } from "@/components/agent-text/action-view";
import { Markdown } from "@/components/agent-text/markdown";
import { Words } from "@/components/agent-text/text";
import { AtTerminal } from "@/components/request/at-terminal";
import { Cautions } from "@/components/request/cautions";
import { Delivery } from "@/components/request/delivery";
import { RequestStatus } from "@/components/request/request-screen";
import { RunLines } from "@/components/run/run-lines";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { linesShown, presentAction, type ShownAction } from "@/lib/protocol/present/action";
import { dangerOf } from "@/lib/protocol/present/danger";
import { CARD, commitLines, fitsCard, isWholeOnCard, type ShownRequest } from "@/lib/protocol/present/request";
import { asShown, placeOf, progressLine, runLines } from "@/lib/protocol/present/run";
import type { Run } from "@/lib/protocol/runs";
import { clip, plural } from "@/lib/protocol/text";
import { CardHeading } from "./card-heading";
import { QuickDecision } from "./quick-decision";

const NOUNS = { command: "A command", diff: "An edit", write: "A file", plan: "A plan" };

/** No part of a long action is shown, since its start could pass for the whole. */
function sizeOf(action: ShownAction): string {
  const [part] = action.parts;
  const lines = linesShown(action);
  const size = lines.length > 1 ? plural(lines.length, "line") : plural(lines.join("").length, "character");
  const path = part && "path" in part && part.path ? `, ${clip(part.path, 80)}` : "";
  return `${part ? NOUNS[part.kind] : "A tool call"}${path}: ${size}. Open it to see all of it.`;
}

interface Props {
  request: ShownRequest;
  run: Run;
  root: Run;
  canDecide: boolean;
  now: number;
}

export function RequestCard({ request, run, root, canDecide, now }: Props) {
  const href = `/requests/${request.id}`;
  const action = request.action ? presentAction(request.action) : null;
  const danger = request.action ? dangerOf(request.action) : null;
  const preview = action && fitsCard(action) && <ActionView action={action} />;
  // The context of a hold already gives its finding.
  const lines = request.hold ? [progressLine(run)] : runLines(run);
  const outcome = request.status !== "pending" && <Delivery request={request} />;
  const { context = "" } = request;
  const says =
    context.length <= CARD.contextChars ? context : `${clip(context.split("\n\n")[0] ?? "", CARD.contextChars)} …`;
  const titles = [...new Set([root, run])].map(({ title }) => clip(title, 60)).join(" › ");
  return (
    <Card role="article" aria-label={clip(request.title, 100)} className="relative space-y-2.5 hover:border-edge">
      <CardHeading
        status={<RequestStatus request={request} now={now} />}
        href={href}
        title={request.title}
        about={[...new Set([titles, placeOf(run)])]}
      />
      {says && (
        <div className="text-sm">
          <Markdown>{says}</Markdown>
        </div>
      )}
      {preview ||
        (action && (
          <p className="rounded-xl bg-well px-3 py-2.5 text-sm">
            <Words>{sizeOf(action)}</Words>
          </p>
        ))}
      <Cautions request={request} action={action} danger={danger} now={now} />
      <div className="space-y-1">
        <RunLines lines={lines} />
      </div>
      {request.terminalOnly ? (
        outcome || <AtTerminal host={run.host ?? root.host} />
      ) : canDecide && isWholeOnCard(request, action) ? (
        <QuickDecision
          requestId={request.id}
          shown={asShown([...commitLines(request), ...lines])}
          hold={request.hold}
          danger={danger}
          preview={danger && preview}
          outcome={outcome}
        />
      ) : (
        outcome ||
        (canDecide && (
          <ButtonLink href={href} variant="primary" className="relative w-full">
            {request.kind === "question" ? "Answer" : "Review"}
          </ButtonLink>
        ))
      )}
    </Card>
  );
}
