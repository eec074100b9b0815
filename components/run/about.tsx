import { EyeOff } from "lucide-react";
import { Exact, OutsideLink, Sentence, Words } from "@/components/agent-text/text";
import { Card, CardList, Row } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { LocalTime } from "@/components/ui/local-time";
import { Section } from "@/components/ui/section";
import type { EventOf } from "@/lib/protocol/events";
import type { Run } from "@/lib/protocol/runs";

export type Effect = Omit<EventOf<"effect">, "id" | "at"> & { id: string; at: number };

export function Effects({ effects }: { effects: Effect[] }) {
  if (effects.length === 0) return null;
  return (
    <Section title="What it changed in the world">
      <CardList>
        {effects.map(({ id, at, summary, url, commit, undo }) => (
          <Row key={id} className="space-y-1">
            <p>
              <Words max={500}>{summary}</Words>
            </p>
            <p className="text-muted text-sm">
              <LocalTime at={at} /> <Words>{commit ? `· ${commit.slice(0, 12)}` : ""}</Words>{" "}
              {url && <OutsideLink url={url} />}
              {undo && " · to undo it:"}
            </p>
            {undo && (
              <CodeBlock copy={undo}>
                <Exact>{undo}</Exact>
              </CodeBlock>
            )}
          </Row>
        ))}
      </CardList>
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
  const { goal, task, model, host, repo, commit, key, startedAt, finishedAt, externalUrl } = run;
  const texts = Object.entries({
    Goal: goal,
    Task: task,
    Model: model,
    Host: host,
    Repo: repo,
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
        {children && <div>{children}</div>}
      </Card>
    </Section>
  );
}
