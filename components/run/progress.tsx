import { Sentence, Words } from "@/components/agent-text/text";
import { ButtonLink } from "@/components/ui/button";
import { CardList, Row } from "@/components/ui/card";
import { Disclosure } from "@/components/ui/disclosure";
import { Section } from "@/components/ui/section";
import { progressLine } from "@/lib/protocol/present/run";
import type { Run, Verdict } from "@/lib/protocol/runs";
import { plural } from "@/lib/protocol/text";
import { Chart } from "./chart";
import { Round } from "./round";
import { RunLines } from "./run-lines";
import { VerdictGrid } from "./verdict-grid";

const OPEN_ROUNDS = 2;

interface Props {
  run: Run;
  verdicts: Verdict[];
  /** Where the page of rounds before this one ends, and whether this is the latest page. */
  earlier: number | null;
  isLatest: boolean;
  canAct: boolean;
}

export function Progress({ run, verdicts, earlier, isLatest, canAct }: Props) {
  const line = progressLine(run);
  const { series, seriesLabel } = run.progress;
  // The chart stands over the grid's columns when the two count the same rounds.
  const oneTrack = verdicts.every(({ derived, subject }) => !derived && subject === null);
  const aligned = isLatest && oneTrack && series.length === verdicts.at(-1)?.round && /^fail/i.test(seriesLabel ?? "");
  const newestFirst = verdicts.toReversed();
  const rest = newestFirst.slice(OPEN_ROUNDS);
  return (
    <Section id="progress" title="Progress">
      <CardList>
        <Row className="space-y-2">
          <RunLines lines={[line]} />
          {run.state === "finished" && line.text !== run.verification && (
            <p className="text-muted text-sm">
              <Sentence>{run.verification}</Sentence>
            </p>
          )}
          {!aligned && series.length > 1 && (
            <figure>
              <Chart values={series} tone={line.tone} className="h-16 w-full" />
              <figcaption className="text-muted text-xs">
                <Words>{`${seriesLabel ?? "Value"}, the last ${series.length}: ${series[0]} → ${series.at(-1)}`}</Words>
              </figcaption>
            </figure>
          )}
          {verdicts.length > 0 && (
            <VerdictGrid
              verdicts={verdicts}
              series={aligned ? series.slice(-verdicts.length) : null}
              tone={line.tone}
            />
          )}
          {(earlier !== null || !isLatest) && (
            <div className="-mb-2 flex justify-between">
              {earlier === null ? (
                <span />
              ) : (
                <ButtonLink variant="quiet" scroll={false} href={`/runs/${run.id}?rounds=${earlier}`}>
                  ‹ Earlier rounds
                </ButtonLink>
              )}
              {!isLatest && (
                <ButtonLink variant="quiet" scroll={false} href={`/runs/${run.id}`}>
                  Latest rounds ›
                </ButtonLink>
              )}
            </div>
          )}
        </Row>
        {newestFirst.slice(0, OPEN_ROUNDS).map((verdict) => (
          <li key={verdict.id}>
            <Round verdict={verdict} runId={run.id} canAct={canAct} />
          </li>
        ))}
        {rest.length > 0 && (
          <li className="px-4">
            <Disclosure label={plural(rest.length, "more round")}>
              <div className="-mx-4 divide-y divide-line border-line border-t">
                {rest.map((verdict) => (
                  <Round key={verdict.id} verdict={verdict} runId={run.id} canAct={canAct} />
                ))}
              </div>
            </Disclosure>
          </li>
        )}
      </CardList>
    </Section>
  );
}
