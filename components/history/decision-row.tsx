import { Check, MessageSquare, X } from "lucide-react";
import { Exact, Words } from "@/components/agent-text/text";
import { LinkRow } from "@/components/ui/card";
import { LocalTime } from "@/components/ui/local-time";
import { StatusLabel } from "@/components/ui/status-label";
import type { ClosedRequest } from "@/lib/protocol/history";
import { linesShown, presentAction } from "@/lib/protocol/present/action";
import { outcomeOf } from "@/lib/protocol/present/request";
import type { AgentRequest } from "@/lib/protocol/requests";
import { clip } from "@/lib/protocol/text";

const LOOKS = {
  approved: { tone: "good", icon: Check },
  rejected: { tone: "bad", icon: X },
  answered: { tone: "ask", icon: MessageSquare },
} as const;

export function DecisionLabel({ request }: { request: AgentRequest }) {
  const look = request.decision ? LOOKS[request.decision.outcome] : { tone: "muted" as const };
  return <StatusLabel {...look}>{outcomeOf(request)}</StatusLabel>;
}

/** The answers and the note, as the person gave them. */
export function DecisionWords({ request: { decision }, max }: { request: AgentRequest; max: number }) {
  const said = [...Object.values(decision?.answers ?? {}).flat(), decision?.note].filter(Boolean).join(" · ");
  if (!said) return null;
  return (
    <span className="block text-sm">
      “<Words max={max}>{said}</Words>”
    </span>
  );
}

export function DecisionRow({ request }: { request: ClosedRequest }) {
  const { action, decision } = request;
  const [first] = action ? linesShown(presentAction({ ...action, input: decision?.input ?? action.input })) : [];
  return (
    <LinkRow href={`/requests/${request.id}`}>
      <DecisionLabel request={request} />
      <p className="line-clamp-2 font-semibold">
        <Words max={200}>{request.title}</Words>
      </p>
      {first && (
        <p className="truncate font-mono text-[0.8125rem] text-muted">
          <Exact>{clip(first, 200)}</Exact>
        </p>
      )}
      <DecisionWords request={request} max={160} />
      <p className="mt-0.5 text-muted text-xs">
        <LocalTime at={request.closedAt ?? request.createdAt} /> · <Words max={80}>{request.runTitle}</Words>
      </p>
    </LinkRow>
  );
}
