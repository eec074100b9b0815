import { Check, Undo2 } from "lucide-react";
import { AgentText, VerbatimText } from "@/components/agent-text/text";
import { RefreshAfter } from "@/components/ui/clock";
import { CodeBlock } from "@/components/ui/code-block";
import { LocalTime } from "@/components/ui/local-time";
import { Receipts } from "@/components/ui/receipts";
import { StatusLabel } from "@/components/ui/status-label";
import { hasExited, resumeCommand } from "@/lib/present/commands";
import { sendBackSteps } from "@/lib/present/review";
import type { Directive } from "@/lib/protocol/directives";
import type { Run } from "@/lib/protocol/runs";

export function ReviewedBy({ review: { status, by, at } }: Pick<Run, "review">) {
  const accepted = status === "accepted";
  return (
    <p role="status" className="min-w-0 text-muted text-sm">
      <StatusLabel tone={accepted ? "good" : "ask"} icon={accepted ? Check : Undo2}>
        {accepted ? "Accepted" : "Sent back"}
      </StatusLabel>{" "}
      by {by}
      {accepted && at && (
        <>
          {" · "}
          <LocalTime at={at} />
        </>
      )}
    </p>
  );
}

/** An agent that listens has it within seconds. One whose machine was shut down never said that it exited. */
const OVERDUE_MS = 60_000;

function strandedText(run: Run, canResume: boolean): string {
  if (!canResume) return "The agent has exited. It gets your review only if this run is started again.";
  const runThis = `run this${run.host ? ` on ${run.host}` : ""}:`;
  return hasExited(run)
    ? `The agent has exited. To continue it with your review, ${runThis}`
    : `The agent has not taken it. It gets it with your next prompt, or if it has exited, ${runThis}`;
}

/** Whether the agent has what was sent back, and how to get it to one that has exited. */
export function SentBackDelivery({ run, directive, now }: { run: Run; directive?: Directive; now: number }) {
  const steps = sendBackSteps(run.review, directive);
  const isOverdue = run.idle !== null && now - Date.parse(run.review.at ?? "") > OVERDUE_MS;
  const mayNeedResume = hasExited(run) || (isOverdue && resumeCommand(run) !== null);
  return (
    <div className="space-y-2 text-sm">
      <Receipts steps={steps} />
      {run.idle && run.review.at && <RefreshAfter ms={OVERDUE_MS} at={run.review.at} now={now} />}
      {directive?.note && steps[1]?.state === "refused" && (
        <p>
          <AgentText max={300}>{directive.note}</AgentText>
        </p>
      )}
      {mayNeedResume && steps[1]?.state === "awaited" && <HowToResume run={run} />}
    </div>
  );
}

/** For work that is up for review again, although its agent never got what was sent back. */
export function NotDelivered({ run, by }: { run: Run; by: string }) {
  return (
    <div role="status" className="space-y-2 text-sm">
      <StatusLabel tone="warn">What {by} sent back is not delivered yet</StatusLabel>
      {hasExited(run) && <HowToResume run={run} />}
    </div>
  );
}

function HowToResume({ run }: { run: Run }) {
  const command = resumeCommand(run);
  return (
    <>
      <p>
        <AgentText max={200}>{strandedText(run, command !== null)}</AgentText>
      </p>
      {command && (
        <CodeBlock copy={command}>
          <VerbatimText>{command}</VerbatimText>
        </CodeBlock>
      )}
    </>
  );
}
