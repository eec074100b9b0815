import { Sentence } from "@/components/agent-text/text";
import { ButtonLink } from "@/components/ui/button";
import { CardList, Row } from "@/components/ui/card";
import { StatusLabel } from "@/components/ui/status-label";
import type { Cause } from "@/lib/protocol/insights";
import { formatHours, plural } from "@/lib/text/format";
import { PARTS, percent } from "./parts";

function factsOf({ requests, approved, rejected, runs }: Cause): string {
  if (requests === 0) return `In ${plural(runs, "run")}`;
  if (requests === 1) return `Asked once${approved ? ", and approved" : ""}${rejected ? ", and rejected" : ""}`;
  const answers = [approved > 0 && `${approved} approved`, rejected > 0 && `${rejected} rejected`].filter(Boolean);
  return [`Asked ${plural(requests, "time")}`, ...answers].join(" · ");
}

interface Props {
  causes: Cause[];
  showProject: boolean;
  mayMakeRules(project: string): boolean;
}

export function Causes({ causes, showProject, mayMakeRules }: Props) {
  const most = causes[0]?.ms ?? 1;
  return (
    <CardList>
      {causes.map((cause) => (
        <Row key={cause.project + cause.label} className="pb-1">
          <div className="flex justify-between gap-3 font-semibold">
            <p className="min-w-0 first-letter:uppercase">
              <Sentence>{cause.label}</Sentence>
            </p>
            <p className="whitespace-nowrap tabular-nums">{formatHours(cause.ms)}</p>
          </div>
          <svg aria-hidden className="my-2 h-1.5 w-full rounded-full bg-well">
            <rect width={percent(cause.ms / most)} height="100%" rx={3} className={PARTS[cause.part].fill} />
          </svg>
          <p className="text-muted text-sm">
            {showProject && `${cause.project} · `}
            {factsOf(cause)}
            {cause.pending > 0 && ` · ${cause.pending} still waiting`}
          </p>
          {cause.rule && <StatusLabel tone="good">Now answered by “{cause.rule}”</StatusLabel>}
          <div className="flex items-center justify-between gap-3">
            <ButtonLink variant="quiet" className="underline underline-offset-2" href={`/runs/${cause.worstRunId}`}>
              {cause.runs > 1 ? "See the costliest run" : "See the run"}
            </ButtonLink>
            {mayMakeRules(cause.project) && cause.draftFrom && (
              <ButtonLink
                variant={cause.approved > 1 && cause.rejected === 0 ? "primary" : "secondary"}
                className="my-2"
                href={`/settings/rules/new?request=${cause.draftFrom}${cause.rejected > cause.approved ? "&outcome=rejected" : ""}`}
              >
                Draft a rule
              </ButtonLink>
            )}
          </div>
        </Row>
      ))}
    </CardList>
  );
}
