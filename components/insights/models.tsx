import { Sentence } from "@/components/agent-text/text";
import { CardList, Row } from "@/components/ui/card";
import { formatCost } from "@/lib/present/cost";
import type { ModelRecord, TaskComparison } from "@/lib/protocol/insights";
import { formatHours, plural } from "@/lib/text/format";
import { formatRate } from "./parts";

function figuresOf({
  verifiedRate,
  verified,
  judged,
  medianRounds,
  medianCostUsd,
  costIsEstimated,
  costed,
  runs,
  medianMs,
}: ModelRecord) {
  return [
    { name: "Verified", value: verifiedRate !== null && formatRate(verifiedRate), of: `${verified} of ${judged}` },
    { name: "Rounds", value: medianRounds !== null && `${medianRounds}` },
    {
      name: "Cost",
      value: formatCost({ usd: medianCostUsd, estimated: costIsEstimated, partial: false }),
      of: costed < runs && `from ${costed}`,
    },
    { name: "Time", value: medianMs !== null && formatHours(medianMs) },
  ];
}

export function Models({ comparison, showProject }: { comparison: TaskComparison; showProject: boolean }) {
  return (
    <CardList>
      <Row>
        <h3 className="font-semibold">{comparison.task}</h3>
        <p className="text-muted text-sm">
          {showProject && `${comparison.project} · `}
          <Sentence>{comparison.summary}</Sentence>
        </p>
      </Row>
      {comparison.models.map((record) => (
        <Row key={record.model ?? ""} className="text-sm">
          <div className="flex justify-between gap-3">
            <p className="min-w-0 font-semibold">{record.model ?? "Model not reported"}</p>
            <p className="whitespace-nowrap text-muted">{plural(record.runs, "run")}</p>
          </div>
          <dl className="mt-1 grid grid-cols-4 gap-2 tabular-nums">
            {figuresOf(record).map(({ name, value, of }) => (
              <div key={name}>
                <dt className="text-muted text-xs">{name}</dt>
                <dd className={value ? undefined : "text-muted"}>{value || "unknown"}</dd>
                {value && of && <dd className="text-muted text-xs">{of}</dd>}
              </div>
            ))}
          </dl>
        </Row>
      ))}
    </CardList>
  );
}
