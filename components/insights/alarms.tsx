import { CardList, Row } from "@/components/ui/card";
import { DownloadLink } from "@/components/ui/download-link";
import { WriteButton } from "@/components/ui/write-button";
import { detectorOf } from "@/lib/core/detectors/all";
import { alarmSentence } from "@/lib/present/alarms";
import type { ProjectSummary } from "@/lib/protocol/access";
import type { Insights } from "@/lib/protocol/insights";
import type { Reason } from "@/lib/protocol/runs";
import { plural } from "@/lib/text/format";

function TurnButton({ project: { name, warnOnly = [] }, reason }: { project: ProjectSummary; reason: Reason }) {
  const isDown = warnOnly.includes(reason);
  return (
    <WriteButton
      label={isDown ? "Turn back up" : "Turn down"}
      method="PATCH"
      path={`/api/v1/projects/${name}/settings`}
      body={{ warnOnly: isDown ? warnOnly.filter((other) => other !== reason) : [...warnOnly, reason] }}
    />
  );
}

interface Props {
  alarms: Insights["alarms"];
  /** Those in view. An alarm is turned down for one at a time. */
  projects: ProjectSummary[];
  isOwner: boolean;
}

export function Alarms({ alarms: { kinds, missed }, projects, isOwner }: Props) {
  const only = projects.length === 1 ? projects[0] : undefined;
  // A kind that is turned down stays listed after its runs are deleted, so that it can be turned up again.
  const unraised = [...new Set(projects.flatMap(({ warnOnly = [] }) => warnOnly))]
    .filter((reason) => !kinds.some((kind) => kind.reason === reason))
    .map((reason) => ({ reason, raised: 0, right: 0, wrong: 0 }));
  const rows = [...kinds, ...unraised];
  const downIn = (reason: Reason) =>
    projects.filter(({ warnOnly }) => warnOnly?.includes(reason)).map(({ name }) => name);
  return (
    <>
      <CardList>
        {rows.map((kind) => (
          <Row key={kind.reason} className="flex items-center justify-between gap-3 text-sm">
            <div className="min-w-0">
              <p className="font-semibold">{detectorOf(kind.reason).label}</p>
              <p className="text-muted tabular-nums">{alarmSentence(kind)}</p>
              {downIn(kind.reason).length > 0 && <p>Only a warning in {downIn(kind.reason).join(", ")}.</p>}
            </div>
            {isOwner && only && (
              <div className="shrink-0">
                <TurnButton project={only} reason={kind.reason} />
              </div>
            )}
          </Row>
        ))}
        {missed > 0 && (
          <Row className="text-sm">
            <p className="font-semibold">Missed</p>
            <p className="text-muted">{plural(missed, "run")} marked as stuck had no alarm.</p>
          </Row>
        )}
      </CardList>
      <p className="px-0.5 text-muted text-sm">
        Mark a run with “Not stuck” or “This was stuck”.
        {isOwner &&
          rows.length > 0 &&
          (only
            ? " An alarm that is turned down is only a warning: it notifies nobody and pauses nothing."
            : " Choose a project to turn an alarm down to a warning.")}
      </p>
      {(missed > 0 || kinds.some(({ right, wrong }) => right + wrong > 0)) && (
        <DownloadLink href={`/api/v1/marks/export${only ? `?project=${only.name}` : ""}`}>
          Export marked runs
        </DownloadLink>
      )}
    </>
  );
}
