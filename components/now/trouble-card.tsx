import { Sentence, Words } from "@/components/agent-text/text";
import { DirectiveLine } from "@/components/run/directive-line";
import { MayNotReach } from "@/components/run/run-bar";
import { RunRow } from "@/components/run/run-row";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { Disclosure } from "@/components/ui/disclosure";
import { StatusLabel } from "@/components/ui/status-label";
import type { Directive } from "@/lib/protocol/directives";
import { ago, alarmOf, findingLabel, placeOf, statusOf } from "@/lib/protocol/present/run";
import type { Triage, Trouble } from "@/lib/protocol/present/triage";
import { clip } from "@/lib/protocol/text";
import { CardHeading } from "./card-heading";
import { TroubleControls } from "./trouble-controls";

interface Props {
  trouble: Trouble;
  directive?: Directive;
  /** False when it is known only from traces. */
  live: boolean;
  canAct: boolean;
  now: number;
}

/** A run that is stuck, or has stopped and waits for a word. */
export function TroubleCard({ trouble: { root, run, others }, directive, live, canAct, now }: Props) {
  const alarm = alarmOf(run);
  const { tone, label } = statusOf(run);
  const since = run.idle ? ` · ${ago(run.idle.since, now)}` : "";
  const words = run.idle?.message ?? run.lastWords;
  const family = [
    run !== root && `In its child run “${clip(run.title, 60)}”`,
    others > 0 && `${others} more in this family`,
  ];
  return (
    <Card role="article" aria-label={clip(root.title, 100)} className="relative space-y-2.5 hover:border-edge">
      <CardHeading
        status={
          <StatusLabel tone={tone}>{alarm && run.state === "stuck" ? findingLabel(alarm) : label + since}</StatusLabel>
        }
        href={`/runs/${run.id}`}
        title={root.title}
        about={[...family, placeOf(root)].flatMap((line) => line || [])}
      />
      {alarm ? (
        <p>
          <Sentence>{alarm.summary}</Sentence>
        </p>
      ) : (
        words && (
          <p>
            <Words max={280}>{words}</Words>
          </p>
        )
      )}
      {alarm?.quote && !alarm.summary.includes(alarm.quote) && (
        <CodeBlock>
          <span className="line-clamp-3">
            <Words max={240}>{alarm.quote}</Words>
          </span>
        </CodeBlock>
      )}
      {directive && <DirectiveLine directive={directive} max={120} />}
      {canAct && !live && <MayNotReach />}
      {canAct && <TroubleControls run={run} directive={directive} />}
    </Card>
  );
}

export function SilentHostCard({ host, runs, now }: Triage["silentHosts"][number] & { now: number }) {
  return (
    <Card className="pb-1">
      <StatusLabel tone="bad">Silent</StatusLabel>
      <h3 className="mt-0.5 font-semibold text-[1.0625rem] leading-snug">
        {runs.length} runs on <Words>{host}</Words> have gone silent
      </h3>
      <p className="mt-1">The machine may be asleep, switched off or offline.</p>
      <Disclosure label="The runs">
        <ul className="-mx-4 divide-y divide-line border-line border-t">
          {runs.map((run) => (
            <RunRow key={run.id} run={run} now={now} />
          ))}
        </ul>
      </Disclosure>
    </Card>
  );
}
