import { Output } from "@/components/agent-text/output";
import { Sentence } from "@/components/agent-text/text";
import { ButtonLink } from "@/components/ui/button";
import { Card, Row } from "@/components/ui/card";
import { LocalTime } from "@/components/ui/local-time";
import { StatusLabel } from "@/components/ui/status-label";
import { WriteButton } from "@/components/ui/write-button";
import { findingLabel } from "@/lib/protocol/present/run";
import { timelineLink } from "@/lib/protocol/present/timeline-query";
import type { Finding } from "@/lib/protocol/runs";
import { formatDuration } from "@/lib/protocol/text";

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

export function FindingCard({ runId, finding, canAct }: { runId: string; finding: Finding; canAct: boolean }) {
  const stuck = finding.level === "stuck";
  const tone = stuck ? "bad" : "warn";
  return (
    <Card tone={tone} className="space-y-2 pb-1">
      <p className="flex flex-wrap items-baseline justify-between gap-x-3 text-muted text-sm">
        <StatusLabel tone={tone}>{findingLabel(finding)}</StatusLabel>
        <span>
          began <LocalTime at={finding.since} />
        </span>
      </p>
      <p>
        <Sentence>{finding.summary}</Sentence>
      </p>
      {finding.quote && <Output>{finding.quote}</Output>}
      <p className="mb-0 text-muted text-sm">
        <span className="font-semibold text-ink">In the {finding.layer}: </span>
        <Sentence>{finding.advice}</Sentence>
      </p>
      <div className="flex min-h-3 items-center justify-between gap-3">
        <EvidenceLink runId={runId} finding={finding} />
        {canAct && (
          <WriteButton
            variant="quiet"
            label={stuck ? "Not stuck" : "Dismiss"}
            method="POST"
            path={`/api/v1/findings/${finding.id}/dismiss`}
          />
        )}
      </div>
    </Card>
  );
}

export function PastFinding({ runId, finding }: { runId: string; finding: Finding }) {
  return (
    <Row className="pb-1 text-sm">
      <p className="text-muted">
        <StatusLabel tone="muted">
          {finding.dismissed ? "Dismissed" : `Cleared after ${formatDuration(finding.spentMs)}`}
        </StatusLabel>
        {" · from "}
        <LocalTime at={finding.since} />
      </p>
      <p>
        <Sentence>{finding.summary}</Sentence>
      </p>
      <EvidenceLink runId={runId} finding={finding} />
    </Row>
  );
}
