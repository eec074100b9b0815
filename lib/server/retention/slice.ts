export const SLICE_RUNS = 50;
const SLICE_EVENTS = 10_000;

/** As many as one brief transaction can delete, and at least one: half a run must never be left behind. */
export function firstSlice<T extends { events: number }>(candidates: T[]): T[] {
  let events = 0;
  return candidates.slice(0, SLICE_RUNS).filter((candidate, index) => {
    events += candidate.events;
    return index === 0 || events <= SLICE_EVENTS;
  });
}
