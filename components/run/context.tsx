import { Section } from "@/components/ui/section";
import type { ContextUse } from "@/lib/present/run-parts";
import { plural } from "@/lib/text/format";
import { Chart } from "./chart";
import { EventTime } from "./event-time";
import { compact } from "./spending";

const NEARLY_FULL = 0.8;

export function Context({ series, window, compactions, compactedAt }: ContextUse) {
  const latest = series.at(-1);
  const share = latest && window ? latest / window : null;
  return (
    <Section title="Context">
      <div className="flex items-center gap-4 text-sm">
        <div className="min-w-0 flex-1">
          {latest && (
            <p>
              <span className="font-semibold">{compact(latest)} tokens</span> in the last model call
              {share !== null && `, ${Math.round(share * 100)}% of the window`}
            </p>
          )}
          <p className="text-muted">
            {compactedAt === null ? (
              "No compaction was reported"
            ) : (
              <>
                {plural(compactions, "compaction")}, <EventTime lead="the last at" at={compactedAt} />
              </>
            )}
          </p>
        </div>
        <Chart values={series} tone={(share ?? 0) >= NEARLY_FULL ? "warn" : "muted"} className="h-12 w-1/3" />
      </div>
    </Section>
  );
}
