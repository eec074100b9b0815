import { digest } from "../steps/fingerprint";
import { allTracks, type Check, isSound, type ProgressMemory, type Shelved, type Track } from "./state";

const SUBJECTS = 12;
const AGENT_COMMANDS = 6;
const CHECKS = 24;
const SHELVED = 200;
const NAME_CHARS = 6000;

export const trackKey = (subject: string | null) => (subject === null ? "" : digest(subject));

const shelve = (track: Track, check: Check): Shelved => ({
  track: trackKey(track.subject),
  check: digest(check.name),
  failures: check.failures,
  print: check.print,
  sound: isSound(check),
  edits: check.edits,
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
    (track) => track !== latest && track.checks.every(isSound),
  );
  memory.reported = tracks;
  const shelf = [...memory.shelf, ...oldTracks.flatMap((track) => track.checks.map((check) => shelve(track, check)))];

  let excess = tracks.reduce((count, track) => count + track.checks.length, 0) - CHECKS;
  for (const track of tracks) {
    const [kept, removed] = split(track.checks, Math.min(excess, track.checks.length - 1), isSound);
    track.checks = kept;
    excess -= removed.length;
    for (const check of removed) shelf.push(shelve(track, check));
  }

  const [kept, lost] = split(shelf, shelf.length - SHELVED, (entry) => entry.sound);
  memory.shelf = kept;
  for (const entry of lost) {
    memory.lost.unsound ||= !entry.sound;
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
