import type { WrongVerdict } from "../log";
import { trackKey } from "../progress/bounds";
import { allTracks } from "../progress/state";
import type { RunState } from "../state/run-state";

/** A pass that was marked wrong is ignored until its checks report again. Marking a failure wrong changes nothing. */
export function distrustVerdict({ progress, graph }: RunState, { id, ok, subject }: WrongVerdict["verdict"]): void {
  if (!ok) return;
  for (const node of graph.nodes) if (node.verdictId === id) node.verdictOk = null;
  const current = allTracks(progress).flatMap(({ checks }) => checks.filter(({ ref }) => ref.id === id));
  for (const check of current) check.wrong = true;
  if (current.length === 0 && progress.reported.some((track) => track.subject === subject)) return;
  // Evicted checks no longer say which verdict they came from, so any of them may be this one's.
  for (const entry of progress.evicted) if (entry.track === trackKey(subject)) entry.validPass = false;
  if (progress.lost.edits !== null) progress.lost.notPassed = true;
}
