import { CornerDownRight } from "lucide-react";
import { AgentText } from "@/components/agent-text/text";
import { ButtonLink } from "@/components/ui/button";
import { CardList, LinkRow } from "@/components/ui/card";
import { Section } from "@/components/ui/section";
import { TEXT } from "@/components/ui/tone";
import { plainTitle } from "@/lib/present/agent-text";
import { NOT_DELIVERED, statusOf, stuckFindingOf } from "@/lib/present/run";
import type { Family } from "@/lib/present/run-parts";
import type { Run } from "@/lib/protocol/runs";
import { clip, formatDuration, plural } from "@/lib/text/format";
import { RunLines } from "./run-lines";

const INDENTS = ["", "", "pl-5", "pl-10"];
/** The least width of a bar, in percent, so that a very short run is still visible. */
const NARROWEST = 1.5;

export const needsAttention = ({ state }: Run) => state === "stuck" || state === "waiting" || state === "paused";

function spanOf({ startedAt, undated, time }: Run): [number, number] | null {
  return startedAt && !undated ? [Date.parse(startedAt), Date.parse(startedAt) + time.totalMs] : null;
}

function noteOf(run: Run): string {
  if (run.state === "stuck") return stuckFindingOf(run)?.summary ?? "";
  const judged = run.progress.series.length > 0;
  return judged ? (run.state === "finished" ? run.verification : run.progress.summary) : "";
}

/** Descendants as a tree, each with a bar on a shared time axis, which shows those that ran in parallel. */
export function ChildRuns({ runId, members, total, heldUp }: Family & { runId: string }) {
  if (members.length === 0) return null;
  const moments = members.flatMap(({ run }) => spanOf(run) ?? []);
  const first = Math.min(...moments);
  const whole = Math.max(...moments) - first;
  const share = (at: number) => ((at - first) / whole) * (100 - NARROWEST);
  return (
    <Section title={plural(total, "child run")} aside={whole >= 1000 && `over ${formatDuration(whole)}`}>
      <CardList>
        {members.map(({ run, depth }) => {
          const [status, span] = [heldUp?.has(run.id) ? NOT_DELIVERED : statusOf(run), spanOf(run)];
          return (
            <LinkRow key={run.id} href={`/runs/${run.id}`}>
              <div className={`flex gap-1.5 ${INDENTS[Math.min(depth, 3)]}`}>
                {depth > 0 && <CornerDownRight aria-hidden className="mt-1 size-3.5 text-edge" />}
                <div className="min-w-0 flex-1">
                  <p className="flex items-baseline justify-between gap-3">
                    <span className="line-clamp-2 font-semibold">
                      <AgentText max={200}>{plainTitle(run.title)}</AgentText>
                    </span>
                    <span className="shrink-0 text-muted text-xs">
                      {run.undated ? "undated" : formatDuration(run.time.totalMs)}
                    </span>
                  </p>
                  <RunLines lines={[{ ...status, text: clip(noteOf(run), 300) }]} />
                </div>
              </div>
              {span && whole >= 1000 && members.length > 1 && (
                <svg aria-hidden className={`mt-2 h-1.5 w-full rounded-full bg-well ${TEXT[status.tone]}`}>
                  <rect
                    x={`${share(span[0])}%`}
                    width={`${share(span[1]) - share(span[0]) + NARROWEST}%`}
                    height="6"
                    rx="3"
                    fill="currentColor"
                  />
                </svg>
              )}
            </LinkRow>
          );
        })}
        {total > members.length && (
          <li className="px-4">
            <ButtonLink variant="quiet" href={`/history?ancestorId=${runId}`}>
              All {plural(total, "child run")} ›
            </ButtonLink>
          </li>
        )}
      </CardList>
    </Section>
  );
}
