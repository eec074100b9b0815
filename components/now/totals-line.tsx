import { cookies } from "next/headers";
import { LeftOut } from "@/components/insights/left-out";
import { LocalTime } from "@/components/ui/local-time";
import { formatTotal } from "@/lib/present/cost";
import type { Totals } from "@/lib/present/triage";
import { formatHours, plural } from "@/lib/text/format";
import { EstimateNote } from "./estimate-note";

const NOTE_COOKIE = "loopwatch.knows-estimates";

export async function TotalsLine({ since, runs, workMs, cost, isOwner }: Totals & { isOwner: boolean }) {
  const spent = formatTotal(cost, 10);
  // Beside a cost, a phone has no room for the last two words.
  const parts = [plural(runs, "run"), workMs >= 60_000 && `${formatHours(workMs)}${spent ? "" : " of work"}`];
  // One line whatever it says, so that no button moves when the time is put into the reader's zone.
  return (
    <>
      <p className="flex">
        <span className="truncate">
          Since <LocalTime at={since} /> · {parts.filter(Boolean).join(" · ")}
        </span>
        {spent && <span className="shrink-0 whitespace-pre"> · {spent}</span>}
      </p>
      <LeftOut models={cost.unpricedModels} isOwner={isOwner} />
      {spent && cost.estimated && <EstimateNote cookie={NOTE_COOKIE} dismissed={(await cookies()).has(NOTE_COOKIE)} />}
    </>
  );
}
