import { AgentText } from "@/components/agent-text/text";
import { ButtonLink } from "@/components/ui/button";
import { Card, CardList } from "@/components/ui/card";
import { Section } from "@/components/ui/section";
import { roundsOf } from "@/lib/present/rounds";
import { countsFailures, progressLine } from "@/lib/present/run";
import { tabLink } from "@/lib/present/run-tabs";
import type { Run, Verdict } from "@/lib/protocol/runs";
import { Chart } from "./chart";
import { Round } from "./round";
import { RunLines } from "./run-lines";
import { VerdictGrid } from "./verdict-grid";

interface Props {
  run: Run;
  /** A page of rounds, oldest first. */
  verdicts: Verdict[];
  isLatest: boolean;
}

/** How the rounds compare. One round has nothing to compare with, and claims have a list of their own. */
export function Progress({ run, verdicts, isLatest }: Props) {
  const line = progressLine(run);
  const { series, seriesLabel } = run.progress;
  const compared = verdicts.filter(({ subject }) => subject === null);
  const columns = roundsOf(compared).length;
  const hasGrid = columns > 1;
  if (!hasGrid && series.length < 2 && verdicts.length > 0) return null;
  // The chart stands over the grid's columns when the two count the same rounds.
  const oneTrack = hasGrid && verdicts.every(({ derived, subject }) => !derived && subject === null);
  const aligned = isLatest && oneTrack && series.length === verdicts.at(-1)?.round && countsFailures(run.progress);
  return (
    <Section id="progress" title="Progress">
      <Card className="space-y-2 py-3">
        <RunLines lines={[line]} />
        {!aligned && series.length > 1 && (
          <figure>
            <Chart values={series} tone={line.tone} className="h-16 w-full" />
            <figcaption className="text-muted text-xs">
              <AgentText>{`${seriesLabel ?? "Value"}, the last ${series.length}: ${series[0]} → ${series.at(-1)}`}</AgentText>
            </figcaption>
          </figure>
        )}
        {hasGrid && (
          <VerdictGrid verdicts={compared} series={aligned ? series.slice(-columns) : null} tone={line.tone} />
        )}
      </Card>
    </Section>
  );
}

/** `earlier` is where the page of rounds before this one ends. */
export function Rounds({
  run,
  verdicts,
  isLatest,
  earlier,
  canAct,
}: Props & { earlier: number | null; canAct: boolean }) {
  const latestPage = tabLink(run.id, "checks");
  if (verdicts.length === 0 && isLatest) return null;
  return (
    <Section title="Rounds">
      <CardList className="empty:hidden">
        {roundsOf(verdicts)
          .toReversed()
          .map((parts, at) => (
            <li key={parts[0].id}>
              <Round
                parts={parts}
                runId={run.id}
                canAct={canAct}
                open={isLatest && at === 0 && parts[0].subject === null}
              />
            </li>
          ))}
      </CardList>
      <div className="flex gap-2 *:flex-1 empty:hidden">
        {!isLatest && <ButtonLink href={latestPage}>Latest rounds</ButtonLink>}
        {earlier !== null && <ButtonLink href={`${latestPage}&rounds=${earlier}`}>Earlier rounds</ButtonLink>}
      </div>
    </Section>
  );
}
