import { digest } from "../steps/fingerprint";
import { allTracks, type Check, type EvictedCheck, isValidPass, type ProgressMemory, type Track } from "./state";

const SUBJECTS = 12;
const AGENT_COMMANDS = 10;
const CHECKS = 24;
const EVICTED = 200;
const NAME_CHARS = 6000;

export const trackKey = (subject: string | null) => (subject === null ? "" : digest(subject));

const evict = (track: Track, check: Check): EvictedCheck => ({
  track: trackKey(track.subject),
  check: digest(check.name),
  failures: check.failures,
  hash: check.hash,
  validPass: isValidPass(check),
  edits: check.edits,
  tree: check.tree,
  weakLevel: check.weakLevel,
  expected: check.expected,
});

/** Removes the `count` oldest items, those that `first` picks before the others. */
function split<T>(items: T[], count: number, first: (item: T) => boolean): [kept: T[], removed: T[]] {
  if (count <= 0) return [items, []];
  const removed = new Set([...items.filter(first), ...items.filter((item) => !first(item))].slice(0, count));
  return [items.filter((item) => !removed.has(item)), [...removed]];
}

function trimNames(memory: ProgressMemory): void {
  let room = NAME_CHARS;
  for (const track of allTracks(memory).toSorted((a, b) => b.lastVerdict - a.lastVerdict)) {
    for (const check of track.checks) {
      const fits = check.failing.findIndex((name) => {
        room -= name.length + 3;
        return room < 0;
      });
      if (fits < 0 || check.failing.length === 1) continue;
      check.failing = check.failing.slice(0, Math.max(1, fits));
      check.complete = false;
    }
  }
}

/** Keeps the memory small. Whatever is forgotten can only keep a run from being verified, never the reverse. */
export function keepBounded(memory: ProgressMemory): void {
  const latest = memory.reported.at(-1);
  const [tracks, oldTracks] = split(
    memory.reported,
    memory.reported.length - SUBJECTS,
    (track) => track !== latest && track.checks.every(isValidPass),
  );
  memory.reported = tracks;
  const evicted = [
    ...memory.evicted,
    ...oldTracks.flatMap((track) => track.checks.map((check) => evict(track, check))),
  ];

  let excess = tracks.reduce((count, track) => count + track.checks.length, 0) - CHECKS;
  for (const track of tracks) {
    const [kept, removed] = split(track.checks, Math.min(excess, track.checks.length - 1), isValidPass);
    track.checks = kept;
    excess -= removed.length;
    for (const check of removed) evicted.push(evict(track, check));
  }

  const [kept, lost] = split(evicted, evicted.length - EVICTED, (entry) => entry.validPass);
  memory.evicted = kept;
  for (const entry of lost) {
    memory.lost.notPassed ||= !entry.validPass || entry.weakLevel !== undefined;
    // No snapshot has an empty id, so passes of different trees are never current.
    memory.lost.tree = memory.lost.edits === null || memory.lost.tree === entry.tree ? entry.tree : "";
    memory.lost.edits = Math.min(memory.lost.edits ?? entry.edits, entry.edits);
  }

  const lastRun = memory.derived.at(-1);
  const [commands, oldCommands] = split(
    memory.derived,
    memory.derived.length - AGENT_COMMANDS,
    (track) => track !== lastRun && track.checks.every((check) => check.ok),
  );
  memory.derived = commands;
  memory.lost.agentFailure ||= oldCommands.some((track) => track.checks.some((check) => !check.ok));
  trimNames(memory);
}
