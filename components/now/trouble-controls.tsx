import { CloseButton, PauseButton, SteerButton, StopButton } from "@/components/run/controls";
import { replyToOf, suggestionFor, targetOf } from "@/components/run/run-bar";
import { Notice } from "@/components/ui/notice";
import { Steady } from "@/components/ui/steady";
import { ADAPTERS } from "@/lib/harnesses/hooks/all";
import type { Directive } from "@/lib/protocol/directives";
import { alarmOf } from "@/lib/protocol/present/run";
import type { Run } from "@/lib/protocol/runs";

/** What can be done about a run that is stuck or has stopped. `directive` is its latest. */
export function TroubleControls({ run, directive }: { run: Run; directive?: Directive }) {
  const silent = alarmOf(run)?.reason === "silent";
  const replyTo = run.state === "paused" ? undefined : replyToOf(run);
  const adapter = Object.values(ADAPTERS).find(({ name }) => name === run.harness);
  if (replyTo !== undefined && adapter?.wake === "never") {
    return (
      <Notice tone="muted" title="Reply at the terminal">
        {adapter.label} takes no message once its turn has ended. With Away on, it waits for one.
      </Notice>
    );
  }
  // A pause that is on its way can already be taken back.
  const queued = directive?.status === "queued" ? directive.kind : null;
  const paused = queued === "pause" || (run.state === "paused" && queued !== "resume");
  return (
    <div className="relative grid auto-cols-fr grid-flow-col gap-2">
      {silent ? <CloseButton {...targetOf(run)} /> : <StopButton {...targetOf(run)} />}
      {!silent && replyTo === undefined && (
        <Steady className="grid">
          <PauseButton runId={run.id} paused={paused} />
        </Steady>
      )}
      <SteerButton {...targetOf(run)} suggestion={suggestionFor(run)} replyTo={replyTo} />
    </div>
  );
}
