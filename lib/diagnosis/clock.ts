import { tracesEndAt } from "./activity";
import { resourceDown } from "./detectors/resource-down";
import { silent } from "./detectors/silent";
import { stoppedWithoutReason } from "./detectors/stopped-without-reason";
import { toolHung } from "./detectors/tool-hung";
import type { Signal, TimedSignal } from "./signal";
import type { RunState } from "./state";

const DETECTORS = [silent, toolHung, stoppedWithoutReason, resourceDown];

function timedSignals(run: RunState): TimedSignal[] {
  return run.finish || !run.sources.includes("live") ? [] : DETECTORS.flatMap((detector) => detector(run));
}

/** What has come due, as of the last time that the clock was written into the log. */
export function clockSignals(run: RunState): Signal[] {
  return timedSignals(run)
    .filter(({ due }) => due <= run.clock.sweptAt)
    .map(({ signal }) => signal());
}

/** The next moment at which the clock alone would change this run. */
export function nextDeadline(run: RunState): number | null {
  const ahead = [...timedSignals(run).map(({ due }) => due), tracesEndAt(run) ?? 0].filter(
    (due) => due > run.clock.sweptAt,
  );
  return ahead.length > 0 ? Math.ceil(Math.min(...ahead)) : null;
}
