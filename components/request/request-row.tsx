import { AgentText } from "@/components/agent-text/text";
import { LinkRow } from "@/components/ui/card";
import { Ago } from "@/components/ui/clock";
import { StatusLabel } from "@/components/ui/status-label";
import { outcomeLabel } from "@/lib/present/request";
import type { AgentRequest } from "@/lib/protocol/requests";
import { WaitLabel } from "./wait-label";

/** A request that is pending, or whose decision has not taken effect. */
export function RequestRow({ request, now }: { request: AgentRequest; now: number }) {
  const { decision, applied } = request;
  const stalled = applied === false ? "Not applied" : "Not delivered yet";
  return (
    <LinkRow href={`/requests/${request.id}`}>
      <StatusLabel tone={decision ? "warn" : "ask"}>
        {decision ? stalled : <WaitLabel request={request} now={now} />}
      </StatusLabel>
      <p className="font-semibold">
        <AgentText max={200}>{request.title}</AgentText>
      </p>
      {decision && (
        <p className="text-muted text-sm">
          {outcomeLabel(request)}, <Ago at={decision.at} now={now} />
        </p>
      )}
    </LinkRow>
  );
}
