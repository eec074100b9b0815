import { Words } from "@/components/agent-text/text";
import { LinkRow } from "@/components/ui/card";
import { StatusLabel } from "@/components/ui/status-label";
import { outcomeOf, waitOf } from "@/lib/protocol/present/request";
import { ago } from "@/lib/protocol/present/run";
import type { AgentRequest } from "@/lib/protocol/requests";

/** A request that is pending, or whose decision has not taken effect. */
export function RequestRow({ request, now }: { request: AgentRequest; now: number }) {
  const { decision, applied } = request;
  const stalled = applied === false ? "Not applied" : "Not delivered yet";
  return (
    <LinkRow href={`/requests/${request.id}`}>
      <StatusLabel tone={decision ? "warn" : "ask"}>{decision ? stalled : waitOf(request, now)}</StatusLabel>
      <p className="font-semibold">
        <Words max={200}>{request.title}</Words>
      </p>
      {decision && (
        <p className="text-muted text-sm">
          {outcomeOf(request)}, {ago(decision.at, now)}
        </p>
      )}
    </LinkRow>
  );
}
