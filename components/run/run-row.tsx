import { LineCounts } from "@/components/changes/file-name";
import { LocalTime } from "@/components/ui/local-time";
import { StatusLabel } from "@/components/ui/status-label";
import { plainTitle } from "@/lib/present/agent-text";
import { otherOwner } from "@/lib/present/owner";
import { isOutOfQuota, NOT_DELIVERED, runPlace, statusOf } from "@/lib/present/run";
import { type RowContent, rowOf } from "@/lib/present/run-row";
import { needsReply } from "@/lib/present/triage";
import type { DirectiveKind } from "@/lib/protocol/directives";
import type { Run } from "@/lib/protocol/runs";
import { clip, plural } from "@/lib/text/format";
import { RunRowView } from "./run-row-view";

const QUEUED = { steer: "Steer queued", pause: "Pause queued", resume: "Resume queued", stop: "Stop queued" };

/** What a section's heading says on Now. */
function stateOf(run: Run): string | false {
  if (run.review.status === "ready") return "to review";
  if (isOutOfQuota(run)) return !run.idle?.until && "out of quota";
  return run.state === "working" ? "working" : run.state === "idle" && needsReply(run) && "needs a reply";
}

/** What stands in place of the row's own figure. */
function otherFigure(run: Run, { showsChanges, status }: RowContent, withDate?: boolean) {
  const { changes } = run;
  if (showsChanges && changes?.files) {
    return changes.added + changes.removed > 0 ? <LineCounts {...changes} /> : plural(changes.files, "file");
  }
  if (withDate && ["waiting", "paused", "stuck"].includes(run.state) && status?.label !== statusOf(run).label) {
    return <StatusLabel tone={statusOf(run).tone}>{statusOf(run).label}</StatusLabel>;
  }
  const date = withDate && !run.undated && (run.finishedAt ?? run.lastEventAt ?? run.startedAt);
  return date ? <LocalTime at={date} /> : undefined;
}

interface Props {
  run: Run;
  now: number;
  /** The row names its owner to anyone else. */
  readerId: string;
  /** The top of its family, whose title the row has. */
  root?: Run;
  /** About the rest of its family. */
  note?: string | false;
  /** A directive that it does not have yet. */
  queued?: DirectiveKind;
  /** For a list with no sections: gives a date, or the state of a run that is held up. */
  withDate?: boolean;
  /** It has done nothing since a decision that it does not have. */
  isHeldUp?: boolean;
}

/** A run in a list: its title, a sentence, and its proof and place. */
export function RunRow({ run, now, readerId, root = run, note, queued, withDate, isHeldUp }: Props) {
  const row = isHeldUp ? { status: { ...NOT_DELIVERED, text: "" } } : rowOf(run);
  const child = run !== root && `in “${clip(plainTitle(run.title), 40)}”`;
  const place = [withDate && !isHeldUp && stateOf(run), otherOwner(root, readerId), child, runPlace(root)];
  return (
    <RunRowView
      {...{ row, now, note }}
      id={run.id}
      title={clip(plainTitle(root.title), 200)}
      place={place.filter(Boolean).join(" · ")}
      figure={otherFigure(run, row, withDate)}
      queued={queued && QUEUED[queued]}
      wraps={withDate}
    />
  );
}
