import { Row } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { LocalTime } from "@/components/ui/local-time";
import type { Schedule } from "@/lib/protocol/schedules";
import { formatDuration } from "@/lib/text/format";

export function ScheduleRow({ schedule, mayRemove }: { schedule: Schedule; mayRemove: boolean }) {
  const { id, task, project, cron, timeZone, graceSeconds, dueAt, lastMetAt } = schedule;
  return (
    <Row className="flex items-end justify-between gap-3">
      <div className="min-w-0 text-muted text-sm">
        <p className="font-semibold text-base text-ink">{task}</p>
        <p>
          {project} · <code className="font-mono text-ink">{cron}</code> · {timeZone}
        </p>
        <p>
          Due <LocalTime at={dueAt} />, with {formatDuration(graceSeconds * 1000)} of grace
        </p>
        <p>
          {lastMetAt ? (
            <>
              Last met <LocalTime at={lastMetAt} />
            </>
          ) : (
            "No start met yet"
          )}
        </p>
      </div>
      {mayRemove && (
        <ConfirmButton
          label="Remove"
          className="shrink-0"
          title={`Stop expecting “${task}”?`}
          confirm="Remove schedule"
          call={{ method: "DELETE", path: `/api/v1/schedules/${id}` }}
        >
          Nobody will be told when it misses a start. Its runs are kept.
        </ConfirmButton>
      )}
    </Row>
  );
}
