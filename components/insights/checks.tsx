import Link from "next/link";
import { Sentence } from "@/components/agent-text/text";
import { CardList, Row } from "@/components/ui/card";
import { StatusLabel } from "@/components/ui/status-label";
import type { CheckHealth } from "@/lib/protocol/insights";
import { formatDuration, plural } from "@/lib/text/format";
import { formatRate } from "./parts";

const FLAGS = {
  never_passed: { tone: "bad", name: "Never passed" },
  flips: { tone: "warn", name: "Flips" },
  bypassed: { tone: "warn", name: "Bypassed" },
  never_failed: { tone: "muted", name: "Never failed" },
} as const;

function factsOf({ results, runs, medianMs }: CheckHealth): string[] {
  if (results === 0) return [];
  const took = medianMs !== null && (medianMs < 1000 ? "under 1 s" : formatDuration(medianMs));
  return [`${plural(results, "result")} in ${plural(runs, "run")}`, took ? `takes ${took}` : "duration unknown"];
}

export function Checks({ checks, showProject }: { checks: CheckHealth[]; showProject: boolean }) {
  return (
    <CardList>
      {checks.map((check) => (
        <Row key={JSON.stringify([check.project, check.name, check.results])}>
          <div className="flex justify-between gap-3 font-semibold">
            <p className="min-w-0">{check.name}</p>
            {check.passRate !== null && (
              <p className="whitespace-nowrap tabular-nums">{formatRate(check.passRate)} pass</p>
            )}
          </div>
          <p className="text-muted text-sm">
            {[...(showProject ? [check.project] : []), ...factsOf(check)].join(" · ")}
          </p>
          {check.flags.map(({ kind, summary, runId }) => (
            <Link key={kind} href={`/runs/${runId}`} prefetch={false} className="block min-h-11 pt-2 text-sm">
              <StatusLabel tone={FLAGS[kind].tone}>{FLAGS[kind].name}</StatusLabel> <Sentence>{summary}</Sentence>{" "}
              <span className="whitespace-nowrap text-muted underline underline-offset-2">See a run</span>
            </Link>
          ))}
        </Row>
      ))}
    </CardList>
  );
}
