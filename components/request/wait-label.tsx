import { TimeSince, TimeUntil } from "@/components/ui/clock";
import type { AgentRequest } from "@/lib/protocol/requests";

/** How long a pending request has waited, and how long it has left. */
export function WaitLabel({
  request: { blocking, createdAt, expiresAt },
  now,
}: {
  request: AgentRequest;
  now: number;
}) {
  const waited = <TimeSince at={createdAt} now={now} />;
  return (
    <>
      {blocking ? <>Waiting {waited}</> : <>Asked {waited} ago</>}
      {expiresAt && (
        <>
          {" · expires in "}
          <TimeUntil at={expiresAt} now={now} />
        </>
      )}
    </>
  );
}
