import { Clock } from "lucide-react";
import { AgentText } from "@/components/agent-text/text";
import { LocalTime } from "@/components/ui/local-time";
import { StatusLabel } from "@/components/ui/status-label";
import type { Directive } from "@/lib/protocol/directives";

const KINDS = { steer: "Steer", pause: "Pause", resume: "Resume", stop: "Stop" };
const STATUSES = {
  queued: { tone: "ask", words: "queued, not delivered yet" },
  delivered: { tone: "good", words: "delivered" },
  declined: { tone: "bad", words: "declined by the harness" },
  unsupported: { tone: "bad", words: "not supported by this harness" },
  cancelled: { tone: "muted", words: "not delivered: the run finished first" },
} as const;

export function DirectiveLine({ directive, max }: { directive: Directive; max: number }) {
  const { kind, status, text, note, by, createdAt } = directive;
  const { tone, words } = STATUSES[status];
  return (
    <div className="text-muted text-sm">
      <StatusLabel tone={tone} icon={status === "queued" ? Clock : undefined}>
        {KINDS[kind]} {words}
      </StatusLabel>
      {text && (
        <p className="text-ink">
          “<AgentText max={max}>{text}</AgentText>”
        </p>
      )}
      {note && (
        <p>
          <AgentText max={max}>{note}</AgentText>
        </p>
      )}
      <p className="text-xs">
        {by} · <LocalTime at={createdAt} />
      </p>
    </div>
  );
}
