import { EyeOff } from "lucide-react";
import { OutsideLink, Sentence, Words } from "@/components/agent-text/text";
import { DownloadLink } from "@/components/history/download-link";
import { ButtonLink } from "@/components/ui/button";
import { Card, CardList, Row } from "@/components/ui/card";
import { Disclosure } from "@/components/ui/disclosure";
import { LocalTime } from "@/components/ui/local-time";
import { Section } from "@/components/ui/section";
import type { Run } from "@/lib/protocol/runs";

const GOAL_CHARS = 240;

/** The goal, where the title does not already say it. A long one opens. */
export function Asked({ run: { goal, title } }: { run: Run }) {
  if (!goal || goal.trim() === title.trim()) return null;
  const isLong = goal.length > GOAL_CHARS;
  return (
    <Section title="What was asked">
      <Card className={isLong ? "pb-0" : ""}>
        <p>
          <Words max={GOAL_CHARS}>{goal}</Words>
        </p>
        {isLong && (
          <Disclosure label="All of it">
            <p className="whitespace-pre-wrap pb-3 text-sm">
              <Words max={goal.length}>{goal}</Words>
            </p>
          </Disclosure>
        )}
      </Card>
    </Section>
  );
}

export function BlindSpots({ spots }: { spots: string[] }) {
  if (spots.length === 0) return null;
  return (
    <Section title="What Loopwatch cannot see">
      <CardList>
        {spots.map((spot) => (
          <Row key={spot} className="flex gap-2.5 text-sm">
            <EyeOff aria-hidden className="mt-0.5 size-4 text-muted" />
            <p className="min-w-0">
              <Sentence>{spot}</Sentence>
            </p>
          </Row>
        ))}
      </CardList>
    </Section>
  );
}

export function About({ run, children }: { run: Run; children: React.ReactNode }) {
  const { task, model, host, repo, branch, commit, key, startedAt, finishedAt, externalUrl } = run;
  const texts = Object.entries({
    Task: task,
    Model: model,
    Host: host,
    Repo: repo,
    Branch: branch,
    Commit: commit,
    Key: key,
  });
  const facts = [
    ...texts.map(([name, text]) => ({ name, value: text && <Words>{text}</Words> })),
    { name: "Started", value: startedAt && <LocalTime at={startedAt} /> },
    { name: "Finished", value: finishedAt && <LocalTime at={finishedAt} /> },
    { name: "Link", value: externalUrl && <OutsideLink url={externalUrl} /> },
  ];
  return (
    <Section title="About this run">
      <Card className="space-y-3">
        <dl className="space-y-1.5 text-sm">
          {facts
            .filter(({ value }) => value)
            .map(({ name, value }) => (
              <div key={name} className="flex items-baseline gap-3">
                <dt className="w-16 shrink-0 text-muted">{name}</dt>
                <dd className="min-w-0">{value}</dd>
              </div>
            ))}
        </dl>
        <div className="-mb-1 flex flex-wrap gap-x-4 border-line border-t pt-1">
          <DownloadLink href={`/api/v1/runs/${run.id}/report`}>Report</DownloadLink>
          <DownloadLink href={`/api/v1/runs/${run.id}/export`}>JSON Lines</DownloadLink>
          <ButtonLink variant="quiet" href={`/history/audit?runId=${run.id}`}>
            Audit
          </ButtonLink>
        </div>
        <div className="flex flex-wrap items-center gap-x-3 mt-2 empty:hidden">{children}</div>
      </Card>
    </Section>
  );
}
