import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { AgentText } from "@/components/agent-text/text";
import type { Back } from "@/components/ui/back-link";
import { ButtonLink } from "@/components/ui/button";
import { Ago } from "@/components/ui/clock";
import { PageHeader } from "@/components/ui/page-header";
import { StatusLabel } from "@/components/ui/status-label";
import { plainTitle } from "@/lib/present/agent-text";
import { formatCost } from "@/lib/present/cost";
import { otherOwner } from "@/lib/present/owner";
import type { QueuePlace } from "@/lib/present/review";
import { NOT_DELIVERED, runContextLabel, type Status, statusOf } from "@/lib/present/run";
import type { Cost, Run } from "@/lib/protocol/runs";
import { formatDuration } from "@/lib/text/format";
import { RenameRun } from "./rename";
import { targetOf } from "./run-bar";
import { Until } from "./until";

/** Null where the proof and the review bar say all of it. */
function headerStatus(run: Run): Status | null {
  const { state, outcome, idle, review } = run;
  const endedWell = state === "finished" && (outcome === "succeeded" || outcome === "unknown");
  const turnIsOver = state === "idle" && (idle?.reason === "no_work" || idle?.reason === "unexplained");
  if (review.status !== "none" && (endedWell || turnIsOver)) return null;
  return endedWell && !run.verified ? { tone: "muted", label: "Finished" } : statusOf(run);
}

function whenOf(run: Run, now: number, imported: boolean): ReactNode {
  if (run.undated) return "undated";
  const stoppedAt = run.finishedAt ?? (run.state === "idle" ? run.idle?.since : null) ?? (imported && run.lastEventAt);
  if (stoppedAt) return <Ago at={stoppedAt} now={now} />;
  return (
    run.lastEventAt && (
      <>
        active <Ago at={run.lastEventAt} now={now} />
      </>
    )
  );
}

function factsOf(run: Run, cost: Cost, readerId: string): string {
  const { time } = run;
  // A run that has ended its turn goes on idling until someone looks, which is no measure of the work.
  const spentMs = time.totalMs - time.idleMs - time.unknownMs;
  const spent = [spentMs >= 1000 && formatDuration(spentMs), formatCost(cost)];
  const context = runContextLabel(run);
  return [
    otherOwner(run, readerId),
    context !== "default" && context,
    ...spent.map((fact) => (fact || "").replaceAll(" ", "\u00a0")),
  ]
    .filter(Boolean)
    .join(" · ");
}

function QueueLink({ position, total, nextId }: QueuePlace) {
  if (position === null || !nextId) return null;
  return (
    <ButtonLink variant="quiet" href={`/runs/${nextId}`} className="-mr-1 tabular-nums">
      {position} of {total}
      <span className="sr-only"> to review: open the next</span>
      <ChevronRight aria-hidden className="-ml-1 size-4" />
    </ButtonLink>
  );
}

interface Props {
  run: Run;
  /** With that of its child runs. */
  cost: Cost;
  back: Back;
  queue: QueuePlace;
  imported: boolean;
  /** It has done nothing since a decision that it does not have. */
  isHeldUp: boolean;
  canRename: boolean;
  readerId: string;
  now: number;
}

export function RunHeader({ run, cost, back, queue, imported, isHeldUp, canRename, readerId, now }: Props) {
  const [status, when] = [isHeldUp ? NOT_DELIVERED : headerStatus(run), whenOf(run, now, imported)];
  return (
    <PageHeader
      tabTitle={targetOf(run).title}
      back={back}
      corner={<QueueLink {...queue} />}
      title={
        <span className={run.title.length > 60 ? "line-clamp-3 text-lg leading-snug" : undefined}>
          <AgentText max={200}>{plainTitle(run.title)}</AgentText>
        </span>
      }
      action={canRename && <RenameRun runId={run.id} title={run.title} />}
      description={
        <>
          <p>
            <AgentText>{factsOf(run, cost, readerId)}</AgentText>
          </p>
          {status && (
            <p>
              <StatusLabel tone={status.tone}>
                {status.label}
                <Until at={status.until} />
              </StatusLabel>
              {when && !status.until && <> · {when}</>}
            </p>
          )}
        </>
      }
    />
  );
}
