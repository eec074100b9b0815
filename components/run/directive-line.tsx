import { Clock } from "lucide-react";
import { Words } from "@/components/agent-text/text";
import { LocalTime } from "@/components/ui/local-time";
import { StatusLabel } from "@/components/ui/status-label";
import type { Directive } from "@/lib/protocol/directives";

const KINDS = { steer: "Steer", pause: "Pause", resume: "Resume", stop: "Stop" };
const STATUSES = {
  queued: { tone: "ask", words: "queued, not delivered yet" },
  delivered: { tone: "good", words: "delivered" },
  declined: { tone: "bad", words: "declined by the harness" },
  cancelled: { tone: "muted", words: "not delivered: the run finished first" },
} as const;

/** A receipt has one way to say no. Its note tells a harness that never could from one that could not just then. */
const isUnsupported = (note: string | null) =>
  note !== null && /no way to|does not know|cannot .* here|support/i.test(note);

export function DirectiveLine({ directive, max }: { directive: Directive; max: number }) {
  const { kind, status, text, note, by, createdAt } = directive;
  const { tone, words } = STATUSES[status];
  return (
    <div className="text-muted text-sm">
      <StatusLabel tone={tone} icon={status === "queued" ? Clock : undefined}>
        {KINDS[kind]} {status === "declined" && isUnsupported(note) ? "not supported by this harness" : words}
      </StatusLabel>
      {text && (
        <p className="text-ink">
          “<Words max={max}>{text}</Words>”
        </p>
      )}
      {note && (
        <p>
          <Words max={max}>{note}</Words>
        </p>
      )}
      <p className="text-xs">
        {by} · <LocalTime at={createdAt} />
      </p>
    </div>
  );
}
