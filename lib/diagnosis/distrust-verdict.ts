import type { WrongVerdict } from "./log";
import { trackKey } from "./progress/bounds";
import { allTracks } from "./progress/state";
import type { RunState } from "./state";

/** A wrong pass counts for nothing until its checks report again. A wrong failure is still no pass. */
export function distrustVerdict({ progress, graph }: RunState, { id, ok, subject }: WrongVerdict["verdict"]): void {
  if (!ok) return;
  for (const node of graph.nodes) if (node.verdictId === id) node.verdictOk = null;
  const standing = allTracks(progress).flatMap(({ checks }) => checks.filter(({ moment }) => moment.id === id));
  for (const check of standing) check.wrong = true;
  if (standing.length === 0 && progress.reported.some((track) => track.subject === subject)) return;
  // Checks that were put away no longer say which verdict they came from, so any of them may be this one's.
  for (const entry of progress.shelf) if (entry.track === trackKey(subject)) entry.sound = false;
  if (progress.lost.edits !== null) progress.lost.unsound = true;
}
