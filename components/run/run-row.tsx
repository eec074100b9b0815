import { Words } from "@/components/agent-text/text";
import { LinkRow } from "@/components/ui/card";
import { ago, liveFindings, placeOf, progressLine, type RunLine, runLines, statusOf } from "@/lib/protocol/present/run";
import type { Run } from "@/lib/protocol/runs";
import { clip, formatDuration, plural } from "@/lib/protocol/text";
import { Chart } from "./chart";
import { RunLines } from "./run-lines";

function linesOf(run: Run): RunLine[] {
  const [progress, ...findings] = runLines(run) as [RunLine, ...RunLine[]];
  if (run.state === "working") return [progress, ...findings];
  if (run.state === "stuck" && liveFindings(run).length > 0) return findings;
  const text = run.state === "finished" ? run.verification : (run.idle?.message ?? progress.text);
  return [{ ...statusOf(run), text: clip(text, 200) }, ...findings];
}

function activityOf(run: Run, now: number): string | null {
  const [tool] = run.openTools;
  const busyFor = tool ? now - Date.parse(tool.since) : 0;
  if (run.finishedAt) return ago(run.finishedAt, now);
  // Heartbeats go on while an agent stands still.
  if (run.state === "idle" && run.idle) return ago(run.idle.since, now);
  if (tool && busyFor > 30_000) return `running ${clip(tool.label, 60)} for ${formatDuration(busyFor)}`;
  return run.lastEventAt && `active ${ago(run.lastEventAt, now)}`;
}

/** A run in a list. `family` counts its descendants that are still going. */
export function RunRow({ run, now, family = 0 }: { run: Run; now: number; family?: number }) {
  const { series } = run.progress;
  const charted = run.state === "working" && series.length > 1;
  const facts = [placeOf(run), family > 0 && plural(family, "child run"), activityOf(run, now)];
  return (
    <LinkRow
      href={`/runs/${run.id}`}
      aside={charted ? <Chart values={series} tone={progressLine(run).tone} className="h-8 w-16" /> : undefined}
    >
      <p className="line-clamp-2 font-semibold">
        <Words max={200}>{run.title}</Words>
      </p>
      <RunLines lines={linesOf(run)} />
      <p className="mt-0.5 text-muted text-xs">
        <Words>{facts.filter(Boolean).join(" · ")}</Words>
      </p>
    </LinkRow>
  );
}
