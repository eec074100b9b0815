import { CardList, Row } from "@/components/ui/card";
import type { ReviewRecord } from "@/lib/protocol/insights";
import { formatHours } from "@/lib/text/format";

export function Reviews({ records }: { records: ReviewRecord[] }) {
  return (
    <CardList>
      {records.map(({ model, accepted, sentBack, medianWaitMs }) => (
        <Row key={model ?? ""} className="text-sm">
          <p className="font-semibold">{model ?? "Model not reported"}</p>
          <p className="text-muted tabular-nums">
            {accepted} accepted · {sentBack} sent back
            {medianWaitMs !== null && ` · usually reviewed after ${formatHours(medianWaitMs)}`}
          </p>
        </Row>
      ))}
    </CardList>
  );
}
