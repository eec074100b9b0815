import type { EventRef } from "@/lib/core/log";
import type { NoteEntry } from "../log";
import { observeDescendantCheck } from "../progress/agent/descendants";
import { noteDescendantEdit } from "../progress/arrivals";
import { quietIsExpected } from "../state/activity";
import type { RunState } from "../state/run-state";
import { bookTime } from "../state/time";
import { takeReadPatch } from "../state/weakening";
import { observePatchCounts } from "../state/work";
import { distrustVerdict } from "./distrust-verdict";
import { finish, noteEdit, reopen, restartClock, restoreFinish } from "./lifecycle";
import { dismiss, restore } from "./reconcile";
import { carryDismissal, stopCarrying } from "./released-dismissals";

const MAX_WAITING_FOR = 20;

/** Applies one of the server's own entries. */
export function foldNote(run: RunState, entry: NoteEntry, ref: EventRef): void {
  const { body: note, receivedAt } = entry;
  switch (note.type) {
    case "request.opened":
      if (!note.blocking) break;
      if (!run.sources.includes("live")) run.sources.push("live");
      run.reopenedFinish ??= run.finish;
      reopen(run, ref);
      run.pendingRequests += 1;
      if (run.waitingFor.length < MAX_WAITING_FOR) run.waitingFor.push(note.request);
      break;
    case "request.closed":
      if (!note.blocking) break;
      run.pendingRequests = Math.max(0, run.pendingRequests - 1);
      run.waitingFor = run.waitingFor.filter((id) => id !== note.request);
      restartClock(run, receivedAt);
      restoreFinish(run, receivedAt, ref);
      break;
    case "directive.sent":
      break;
    case "directive.applied":
      restartClock(run, receivedAt);
      if (run.finish) break;
      if (note.kind === "stop") finish(run, "cancelled", "Stopped by a person.", ref, receivedAt);
      else if (note.kind !== "steer") run.paused = note.kind === "pause";
      break;
    case "finding.dismissed":
      dismiss(run, note);
      carryDismissal(run, note, entry.at);
      break;
    case "errors.recurred":
      run.iterationErrors.ofRuns = note.errors;
      break;
    case "finding.restored":
      restore(run, note);
      stopCarrying(run, note);
      break;
    case "run.marked":
      run.markedStuck = note.stuck ? { by: note.by, at: receivedAt } : undefined;
      break;
    case "verdict.marked_wrong":
      distrustVerdict(run, note.verdict);
      break;
    case "patch.read":
      takeReadPatch(run.weakening, note, run.work.snapshot);
      observePatchCounts(run.work, note);
      break;
    case "run.closed":
      if (!run.finish) finish(run, "unknown", "Closed by a person.", ref, receivedAt);
      break;
    case "run.renamed":
      run.givenTitle = note.title;
      break;
    case "limit":
      run.limits = note.standing;
      break;
    case "descendant.edited":
      noteEdit(run, ref);
      noteDescendantEdit(run.arrivals, entry);
      break;
    case "descendant.checked":
      observeDescendantCheck(run.progress, note, ref);
      break;
    case "clock":
      run.clock.sweptAt = Math.max(run.clock.sweptAt, receivedAt);
      // The note's time is the later one only if the server was down meanwhile, or a descendant was active.
      if (note.quietFrom > run.clock.quietFrom) restartClock(run, note.quietFrom);
      if (note.descendantAt !== undefined) {
        run.clock.busyFrom = Math.max(run.clock.busyFrom, note.descendantAt);
        if (!quietIsExpected(run)) bookTime(run.time, note.descendantAt, { part: "workingMs" });
      }
      break;
  }
}
