import { Output } from "@/components/agent-text/output";
import { Sentence, VerbatimText } from "@/components/agent-text/text";
import { ButtonLink } from "@/components/ui/button";
import { Card, Row } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { keyedByIndex } from "@/components/ui/keyed";
import { StatusLabel } from "@/components/ui/status-label";
import { WriteButton } from "@/components/ui/write-button";
import { findingLabel } from "@/lib/present/run";
import { timelineLink } from "@/lib/present/timeline-query";
import type { Finding, QuotedLines, Run } from "@/lib/protocol/runs";
import { formatDuration } from "@/lib/text/format";
import { EventTime } from "./event-time";
import { StuckMark } from "./stuck-mark";

function EvidenceLink({ runId, finding }: { runId: string; finding: Finding }) {
  if (finding.evidence.length === 0) return <span />;
  return (
    <ButtonLink
      variant="quiet"
      className="underline underline-offset-2"
      href={timelineLink(runId, { evidence: finding.id })}
    >
      See the evidence ({finding.evidence.length})
    </ButtonLink>
  );
}

const LINE_STYLES = {
  removed: { sign: "−", look: "bg-bad-soft" },
  added: { sign: "+", look: "bg-good-soft" },
  context: { sign: " ", look: "" },
};

function Lines({ path, quoted }: QuotedLines) {
  const row = ({ kind, number, text }: QuotedLines["quoted"][number]) => (
    <div className={`flex gap-2 whitespace-pre-wrap px-4 py-0.5 ${LINE_STYLES[kind].look}`}>
      <span className="min-w-6 shrink-0 select-none text-muted">{number}</span>
      <span className="shrink-0 select-none">{LINE_STYLES[kind].sign}</span>
      <span className="min-w-0">
        <VerbatimText>{text}</VerbatimText>
      </span>
    </div>
  );
  return (
    <div dir="ltr" className="-mx-4 border-line border-y font-mono text-[0.8125rem]">
      <p className="px-4 py-2">
        <VerbatimText>{path}</VerbatimText>
      </p>
      {keyedByIndex(quoted.map(row))}
    </div>
  );
}

const isAlarm = ({ level, turnedDown }: Finding) => level === "stuck" || turnedDown === true;

export function FindingCard({ run, finding, canAct }: { run: Run; finding: Finding; canAct: boolean }) {
  const stuck = finding.level === "stuck";
  const tone = stuck ? "bad" : "warn";
  const dismissal = { method: "POST", path: `/api/v1/findings/${finding.id}/dismiss` } as const;
  return (
    <Card tone={tone} className="space-y-2 pb-1">
      <p className="flex flex-wrap items-baseline justify-between gap-x-3 text-muted text-sm">
        <StatusLabel tone={tone}>
          {finding.reason === "checks_weakened" ? "Look at this first" : findingLabel(finding, run.cost.estimated)}
        </StatusLabel>
        <span>
          <EventTime lead="began" at={finding.since} />
        </span>
      </p>
      <p>
        <Sentence>{finding.summary}</Sentence>
      </p>
      {finding.lines ? <Lines {...finding.lines} /> : finding.quote && <Output>{finding.quote}</Output>}
      <p className="mb-0 text-muted text-sm">
        <Sentence>{finding.advice}</Sentence>
      </p>
      <div className="flex min-h-3 flex-wrap items-center justify-between gap-x-3">
        <EvidenceLink runId={run.id} finding={finding} />
        {canAct && finding.reason === "checks_weakened" && (
          // In two steps, since it can turn the run green.
          <ConfirmButton
            variant="quiet"
            label="Dismiss"
            title="Is this change to the checks fine?"
            confirm="Dismiss the warning"
            call={dismissal}
          >
            The run can then count as verified with the checks as they are now.
          </ConfirmButton>
        )}
        {canAct && finding.reason !== "checks_weakened" && (
          <div className="flex flex-wrap items-center gap-x-5">
            <WriteButton variant="quiet" label={isAlarm(finding) ? "Not stuck" : "Dismiss"} {...dismissal} />
            {isAlarm(finding) && finding.reason !== "over_limit" && <StuckMark run={run} canAct variant="quiet" />}
          </div>
        )}
      </div>
    </Card>
  );
}

export function PastFinding({ runId, finding, canAct }: { runId: string; finding: Finding; canAct: boolean }) {
  const path = `/api/v1/findings/${finding.id}/dismiss`;
  return (
    <Row className="pb-1 text-sm">
      <p className="text-muted">
        <StatusLabel tone="muted">
          {finding.dismissed
            ? `Dismissed${isAlarm(finding) ? " as not stuck" : ""}`
            : `Cleared${finding.spentMs > 0 ? ` after ${formatDuration(finding.spentMs)}` : ""}`}
        </StatusLabel>
        {" · "}
        <EventTime lead="from" at={finding.since} />
      </p>
      <p>
        <Sentence>{finding.summary}</Sentence>
      </p>
      <div className="flex items-center justify-between gap-3">
        <EvidenceLink runId={runId} finding={finding} />
        {canAct && finding.dismissed && <WriteButton variant="quiet" label="Undo" method="DELETE" path={path} />}
        {canAct && !finding.dismissed && isAlarm(finding) && (
          <WriteButton variant="quiet" label="Not stuck" method="POST" path={path} />
        )}
      </div>
    </Row>
  );
}
