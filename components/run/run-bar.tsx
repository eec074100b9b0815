import { plainText, plainTitle } from "@/lib/present/agent-text";
import { isOutOfQuota, openFindings } from "@/lib/present/run";
import type { Directive } from "@/lib/protocol/directives";
import type { Run } from "@/lib/protocol/runs";
import { clip, tail } from "@/lib/text/format";
import { PauseButton, SteerButton, StopButton, TryNowButton } from "./controls";

const QUOTED = 400;

export const targetOf = (run: Run) => ({ runId: run.id, title: clip(plainTitle(run.title), 80) });

const suggestionFor = (run: Run) => openFindings(run).find((one) => one.suggestedSteer)?.suggestedSteer ?? null;

/** The end of what an agent said before its turn ended, where its question usually is. */
function replyToOf({ idle, lastWords }: Run): string | undefined {
  if (!idle || idle.reason === "rate_limited" || idle.reason === "resource_down") return undefined;
  const words = plainText(lastWords ?? idle.message ?? "");
  return words.length > QUOTED ? `…${tail(words, QUOTED)}` : words;
}

/** Stands above the controls of a run that does not report live. */
function UnreachableNotice() {
  return (
    <p className="text-muted text-xs">
      Known only from traces or an import, which carry nothing back: these may never reach it.
    </p>
  );
}

/** `directives` are the latest, newest first. A queued pause counts as paused, so that Resume can undo it. */
export function RunControls({ run, directives, live }: { run: Run; directives: Directive[]; live: boolean }) {
  const queued = directives.filter(({ status, review }) => status === "queued" && !review);
  const hold = directives.find(
    ({ kind, status }) => (kind === "pause" || kind === "resume") && (status === "queued" || status === "delivered"),
  );
  const canTryNow = isOutOfQuota(run) && run.idle?.retries === true;
  return (
    <div className="flex flex-col gap-2">
      {!live && <UnreachableNotice />}
      <p role="status" className="text-ask text-sm empty:hidden">
        {queued.length > 0 &&
          `Queued until the harness confirms: ${queued
            .map(({ kind }) => kind)
            .toReversed()
            .join(", ")}`}
      </p>
      {canTryNow && <TryNowButton runId={run.id} />}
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
        <SteerButton {...targetOf(run)} suggestion={suggestionFor(run)} replyTo={replyToOf(run)} main={!canTryNow} />
      </div>
    </div>
  );
}
