import { AgentText } from "@/components/agent-text/text";
import { LinkRow } from "@/components/ui/card";
import { Ago } from "@/components/ui/clock";
import { StatusLabel } from "@/components/ui/status-label";
import { plainTitle } from "@/lib/present/agent-text";
import { outcomeLabel } from "@/lib/present/request";
import type { AgentRequest } from "@/lib/protocol/requests";
import { WaitLabel } from "./wait-label";

interface Props {
  request: AgentRequest & { runTitle?: string };
  now: number;
}

/** A request that is pending, or, under a heading that says so, one whose decision has not taken effect. */
export function RequestRow({ request, now }: Props) {
  const { decision, applied, runTitle } = request;
  return (
    <LinkRow href={`/requests/${request.id}`}>
      {!decision && (
        <StatusLabel tone="ask">
          <WaitLabel request={request} now={now} />
        </StatusLabel>
      )}
      {applied === false && <StatusLabel tone="warn">Not applied</StatusLabel>}
      <p className="font-semibold">
        <AgentText max={200}>{request.title}</AgentText>
      </p>
      {decision && (
        <p className="text-muted text-sm">
          {outcomeLabel(request)}, <Ago at={decision.at} now={now} />
          {runTitle && <AgentText max={80}>{` · ${plainTitle(runTitle)}`}</AgentText>}
        </p>
      )}
    </LinkRow>
  );
}
