import { ActionView } from "@/components/agent-text/action-view";
import { Markdown } from "@/components/agent-text/markdown";
import { AgentText } from "@/components/agent-text/text";
import { Evidence } from "@/components/attachments/evidence";
import { PushPreview } from "@/components/changes/push-preview";
import { TimeSince, TimeUntil } from "@/components/ui/clock";
import { linesShown, type ShownAction } from "@/lib/present/action";
import { CARD, fitsCard, outcomeLabel } from "@/lib/present/request";
import { requestHeading } from "@/lib/present/said-once";
import type { AgentRequest } from "@/lib/protocol/requests";
import { clip, formatDuration, plural } from "@/lib/text/format";

const EVIDENCE_SHOWN = 2;

const NOUNS = { command: "A command", diff: "An edit", write: "A file", plan: "A plan" };

/** No part of a long action is shown, since its start could pass for the whole. */
function sizeOf(action: ShownAction): string {
  const [part] = action.parts;
  const lines = linesShown(action);
  const size = lines.length > 1 ? plural(lines.length, "line") : plural(lines.join("").length, "character");
  const path = part && "path" in part && part.path ? `, ${clip(part.path, 80)}` : "";
  return `${part ? NOUNS[part.kind] : "A tool call"}${path}: ${size}. Open it to see all of it.`;
}

export function CardAction({ action }: { action: ShownAction | null }) {
  if (!action) return null;
  if (fitsCard(action)) return <ActionView action={action} />;
  return (
    <p className="rounded-xl bg-well px-3 py-2.5 text-sm">
      <AgentText>{sizeOf(action)}</AgentText>
    </p>
  );
}

export function CardContext({ context = "" }: { context?: string }) {
  const says =
    context.length <= CARD.contextChars ? context : `${clip(context.split("\n\n")[0] ?? "", CARD.contextChars)} …`;
  if (!says) return null;
  return (
    <div className="text-sm">
      <Markdown>{says}</Markdown>
    </div>
  );
}

/** What a push would send, and what the agent gave to look at. */
export function CardEvidence({ request }: { request: AgentRequest }) {
  return (
    <>
      <PushPreview request={request} short />
      <Evidence entries={request.evidence} max={EVIDENCE_SHOWN} className="relative" />
    </>
  );
}

/** The title may quote the command only where the card cannot show it. */
export const cardTitle = (request: AgentRequest, action: ShownAction | null) =>
  requestHeading(request, action && fitsCard(action) ? action : null);

export const waitedFor = ({ createdAt, closedAt }: AgentRequest, now: number) =>
  closedAt ? formatDuration(Date.parse(closedAt) - Date.parse(createdAt)) : <TimeSince at={createdAt} now={now} />;

/** What became of the request, or when it expires, and then the other facts. */
export function standingWith(request: AgentRequest, now: number, facts: (string | false | null | undefined)[]) {
  const { status, expiresAt } = request;
  const text = [status !== "pending" && outcomeLabel(request), ...facts].filter(Boolean).join(" · ");
  return (
    <>
      {status === "pending" && expiresAt && (
        <>
          Expires in <TimeUntil at={expiresAt} now={now} />
          {text && " · "}
        </>
      )}
      <AgentText>{text}</AgentText>
    </>
  );
}
