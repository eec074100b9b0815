"use client";

import { Sentence } from "@/components/agent-text/text";
import { Button, ButtonLink } from "@/components/ui/button";
import { BUTTON_CALL } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { ErrorText } from "@/components/ui/notice";
import { StatusLabel } from "@/components/ui/status-label";
import { useWrite } from "@/components/ui/use-write";
import type { Lapse } from "@/lib/protocol/schedules";

const MOST_LINKS = 3;

export function LapseCard({ lapse, mayDismiss }: { lapse: Lapse; mayDismiss: boolean }) {
  const { write, busy, error } = useWrite(BUTTON_CALL);
  const missed = lapse.kind === "missed";
  return (
    <Card className="space-y-1 pb-1">
      <div className="flex justify-between gap-3 text-muted text-sm">
        <StatusLabel tone={missed ? "bad" : "warn"}>{missed ? "Missed start" : "Doubled start"}</StatusLabel>
        <span className="min-w-0">{lapse.project}</span>
      </div>
      <p>
        <Sentence>{lapse.summary}</Sentence>
      </p>
      <ErrorText>{error}</ErrorText>
      <div className="flex flex-wrap gap-x-4">
        {missed && (
          <ButtonLink variant="quiet" href="/settings/schedules">
            See the schedule
          </ButtonLink>
        )}
        {[...new Set(lapse.runIds)].slice(0, MOST_LINKS).map((id, index) => (
          <ButtonLink key={id} variant="quiet" href={`/runs/${id}`}>
            Run {index + 1}
          </ButtonLink>
        ))}
        {mayDismiss && (
          <Button
            variant="quiet"
            className="ml-auto"
            busy={busy}
            onClick={() => write("POST", `/api/v1/lapses/${lapse.id}/dismiss`)}
          >
            Dismiss
          </Button>
        )}
      </div>
    </Card>
  );
}
