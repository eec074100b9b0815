import { Check, MessageSquare, X } from "lucide-react";
import { AgentText, VerbatimText } from "@/components/agent-text/text";
import { LinkRow } from "@/components/ui/card";
import { LocalTime } from "@/components/ui/local-time";
import { StatusLabel } from "@/components/ui/status-label";
import { linesShown, presentAction } from "@/lib/present/action";
import { plainTitle } from "@/lib/present/agent-text";
import { editedLines } from "@/lib/present/approved-edit";
import { outcomeLabel } from "@/lib/present/request";
import type { ClosedRequest } from "@/lib/protocol/history";
import type { AgentRequest } from "@/lib/protocol/requests";
import { clip } from "@/lib/text/format";

const STYLES = {
  approved: { tone: "good", icon: Check },
  rejected: { tone: "bad", icon: X },
  answered: { tone: "ask", icon: MessageSquare },
} as const;

export function DecisionLabel({ request }: { request: AgentRequest }) {
  const look = request.decision ? STYLES[request.decision.outcome] : { tone: "muted" as const };
  return <StatusLabel {...look}>{outcomeLabel(request)}</StatusLabel>;
}

/** The answers and the note, as the person gave them. */
export function DecisionText({ request: { decision }, max }: { request: AgentRequest; max: number }) {
  const said = [...Object.values(decision?.answers ?? {}).flat(), decision?.note].filter(Boolean).join(" · ");
  if (!said) return null;
  return (
    <span className="block text-sm">
      “<AgentText max={max}>{said}</AgentText>”
    </span>
  );
}

/** What an edit changed, since the request's title may still speak of what was asked. */
export function DecisionEdit({ request }: { request: AgentRequest }) {
  const lines = editedLines(request);
  if (lines.length === 0) return null;
  return (
    <span className="block text-sm">
      <span className="text-muted">Edited to </span>
      <code className="whitespace-pre-wrap font-mono text-[0.8125rem]">
        <VerbatimText>{clip(lines.slice(0, 4).join("\n") + (lines.length > 4 ? "\n…" : ""), 300)}</VerbatimText>
      </code>
    </span>
  );
}

export function DecisionRow({ request }: { request: ClosedRequest }) {
  const { action, decision } = request;
  const [first] = action && decision?.input === undefined ? linesShown(presentAction(action)) : [];
  return (
    <LinkRow href={`/requests/${request.id}`}>
      <DecisionLabel request={request} />
      <p className="line-clamp-2 font-semibold">
        <AgentText max={200}>{request.title}</AgentText>
      </p>
      {first && (
        <p className="truncate font-mono text-[0.8125rem] text-muted">
          <VerbatimText>{clip(first, 200)}</VerbatimText>
        </p>
      )}
      <DecisionEdit request={request} />
      <DecisionText request={request} max={160} />
      <p className="mt-0.5 text-muted text-xs">
        <LocalTime at={request.closedAt ?? request.createdAt} /> ·{" "}
        <AgentText max={80}>{plainTitle(request.runTitle)}</AgentText>
      </p>
    </LinkRow>
  );
}
