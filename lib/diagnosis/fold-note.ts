import { quietIsExpected } from "./activity";
import { overLimit } from "./detectors/over-limit";
import { distrustVerdict } from "./distrust-verdict";
import { dismiss } from "./findings";
import { finish, noteEdit, reopen, restartClock, restoreFinish } from "./life";
import type { NoteEntry } from "./log";
import type { Moment } from "./signal";
import type { RunState } from "./state";
import { bookTime } from "./time";

const MAX_WAITING_FOR = 20;

/** Applies one of the server's own entries. */
export function foldNote(run: RunState, { body: note, receivedAt }: NoteEntry, moment: Moment): void {
  switch (note.type) {
    case "request.opened":
      if (!note.blocking) break;
      if (!run.sources.includes("live")) run.sources.push("live");
      run.reopenedFinish ??= run.finish;
      reopen(run, moment);
      run.pendingRequests += 1;
      if (run.waitingFor.length < MAX_WAITING_FOR) run.waitingFor.push(note.request);
      break;
    case "request.closed":
      if (!note.blocking) break;
      run.pendingRequests = Math.max(0, run.pendingRequests - 1);
      run.waitingFor = run.waitingFor.filter((id) => id !== note.request);
      restartClock(run, receivedAt);
      restoreFinish(run, receivedAt, moment);
      break;
    case "directive.sent":
      break;
    case "directive.applied":
      restartClock(run, receivedAt);
      if (run.finish) break;
      if (note.kind === "stop") finish(run, "cancelled", "Stopped by a person.", moment);
      else if (note.kind !== "steer") run.paused = note.kind === "pause";
      break;
    case "finding.dismissed":
      dismiss(run, note);
      break;
    case "verdict.marked_wrong":
      distrustVerdict(run, note.verdict);
      break;
    case "run.closed":
      if (!run.finish) finish(run, "unknown", "Closed by a person.", moment);
      break;
    case "limit":
      run.limits = note.standing;
      run.signals.limits = overLimit(note.standing, moment, run.lastEvent ? [run.lastEvent.id] : []);
      break;
    case "descendant.edited":
      noteEdit(run, moment);
      break;
    case "clock":
      run.clock.sweptAt = Math.max(run.clock.sweptAt, receivedAt);
      // Only grace or a descendant can put it later than what the run itself was heard to do.
      if (note.quietFrom > run.clock.quietFrom) restartClock(run, note.quietFrom);
      if (note.descendantAt !== undefined) {
        run.clock.busyFrom = Math.max(run.clock.busyFrom, note.descendantAt);
        if (!quietIsExpected(run)) bookTime(run.time, note.descendantAt, { part: "workingMs" });
      }
      break;
  }
}
