import { EyeOff } from "lucide-react";
import { AgentText, ExternalLink, Sentence } from "@/components/agent-text/text";
import { ButtonLink } from "@/components/ui/button";
import { DownloadLink } from "@/components/ui/download-link";
import { Fold } from "@/components/ui/fold";
import { LocalTime } from "@/components/ui/local-time";
import { Section } from "@/components/ui/section";
import { originLinks } from "@/lib/present/origin";
import type { Run } from "@/lib/protocol/runs";

/** The goal, where the title does not already say it. */
export function Goal({ run: { goal, title } }: { run: Run }) {
  if (!goal || goal.trim() === title.trim()) return null;
  return (
    <Fold label="What was asked">
      <p className="whitespace-pre-wrap px-4 py-3 text-sm">
        <AgentText max={goal.length}>{goal}</AgentText>
      </p>
    </Fold>
  );
}

export function BlindSpots({ spots }: { spots: string[] }) {
  if (spots.length === 0) return null;
  return (
    <Section title="What Loopwatch cannot see">
      {spots.map((spot) => (
        <div key={spot} className="flex gap-2.5 text-sm">
          <EyeOff aria-hidden className="mt-0.5 size-4 text-muted" />
          <p className="min-w-0">
            <Sentence>{spot}</Sentence>
          </p>
        </div>
      ))}
    </Section>
  );
}

export function About({ run, children }: { run: Run; children: React.ReactNode }) {
  const { task, model, host, repo, folder, branch, commit, changes, key, startedAt, finishedAt, externalUrl } = run;
  const texts = Object.entries({
    Task: task,
    Model: model,
    Host: host,
    Repo: repo,
    Folder: folder,
    Branch: branch,
    "Starting commit": commit,
    Snapshot: changes?.tree,
    Key: key,
  });
  const facts = [
    ...texts.map(([name, text]) => ({ name, value: text && <AgentText>{text}</AgentText> })),
    {
      name: "Started",
      value: run.undated ? "Undated: its file gives no times" : startedAt && <LocalTime at={startedAt} />,
    },
    { name: "Finished", value: !run.undated && finishedAt && <LocalTime at={finishedAt} /> },
    { name: "Started by", value: run.startedBy && <AgentText>{run.startedBy}</AgentText> },
    ...originLinks(run).map(({ name, url, label }) => ({ name, value: <ExternalLink url={url} label={label} /> })),
    { name: "Link", value: externalUrl && <ExternalLink url={externalUrl} /> },
  ];
  return (
    <Section title="About this run">
      <dl className="space-y-1.5 text-sm">
        {facts
          .filter(({ value }) => value)
          .map(({ name, value }) => (
            <div key={name} className="flex items-baseline gap-3">
              <dt className="w-20 shrink-0 text-muted">{name}</dt>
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
    </Section>
  );
}
