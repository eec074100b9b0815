import { ActionBar } from "@/components/ui/action-bar";
import type { Directive } from "@/lib/protocol/directives";
import { plainText } from "@/lib/protocol/present/agent-text";
import { liveFindings } from "@/lib/protocol/present/run";
import type { Run } from "@/lib/protocol/runs";
import { clip, tail } from "@/lib/protocol/text";
import { PauseButton, SteerButton, StopButton } from "./controls";

const QUOTED = 400;

export const targetOf = (run: Run) => ({ runId: run.id, title: clip(plainText(run.title), 80) });

export const suggestionFor = (run: Run) => liveFindings(run).find((one) => one.suggestedSteer)?.suggestedSteer ?? null;

/** The end of what an agent said before its turn ended, where its question usually is. */
export function replyToOf({ idle, lastWords }: Run): string | undefined {
  if (!idle || idle.reason === "rate_limited" || idle.reason === "resource_down") return undefined;
  const words = plainText(lastWords ?? idle.message ?? "");
  return words.length > QUOTED ? `…${tail(words, QUOTED)}` : words;
}

/** Stands above the controls of a run that does not report live. */
export function MayNotReach() {
  return (
    <p className="text-muted text-xs">
      Known only from traces or an import, which carry nothing back: these may never reach it.
    </p>
  );
}

/** `directives` are the latest, newest first. A pause that is on its way can already be taken back. */
export function RunBar({ run, directives, live }: { run: Run; directives: Directive[]; live: boolean }) {
  const queued = directives.filter(({ status }) => status === "queued");
  const hold = directives.find(
    ({ kind, status }) => (kind === "pause" || kind === "resume") && (status === "queued" || status === "delivered"),
  );
  return (
    <ActionBar narrow>
      <div className="flex flex-col gap-2">
        {!live && <MayNotReach />}
        <p role="status" className="text-ask text-sm empty:hidden">
          {queued.length > 0 &&
            `Queued until the harness confirms: ${queued
              .map(({ kind }) => kind)
              .toReversed()
              .join(", ")}`}
        </p>
        <div className="grid grid-cols-[2fr_2fr_3fr] gap-2">
          <StopButton {...targetOf(run)} />
          <PauseButton
            runId={run.id}
            paused={
              hold?.status === "queued"
                ? hold.kind === "pause"
                : run.state === "paused" || (run.state === "waiting" && hold?.kind === "pause")
            }
          />
          <SteerButton {...targetOf(run)} suggestion={suggestionFor(run)} replyTo={replyToOf(run)} main />
        </div>
      </div>
    </ActionBar>
  );
}
