import { LocalTime } from "@/components/ui/local-time";
import { StatusLabel } from "@/components/ui/status-label";
import type { Tone } from "@/components/ui/tone";
import type { Destination } from "@/lib/protocol/notify";

const STATUSES: Record<Destination["status"], [Tone, string]> = {
  untried: ["muted", "Nothing sent yet"],
  working: ["good", "Working"],
  failing: ["warn", "Failing"],
  dead: ["bad", "Dead"],
};

const PROJECT_GONE: [Tone, string] = ["warn", "Project deleted"];

export function Health({
  destination: { status, problem, projectGone, lastSentAt, channel },
}: {
  destination: Destination;
}) {
  const [tone, word] = projectGone ? PROJECT_GONE : STATUSES[status];
  const cure =
    channel === "push"
      ? "Turn push on again on that device."
      : "A new address, or a test that gets through, revives it.";
  return (
    <div className="text-muted text-sm">
      <StatusLabel tone={tone}>{word}</StatusLabel>
      {lastSentAt && (
        <>
          {" · last sent "}
          <LocalTime at={lastSentAt} />
        </>
      )}
      {problem && (
        <p>
          {problem} {projectGone ? "Choose another under Change, or remove it." : status === "dead" && cure}
        </p>
      )}
    </div>
  );
}
