export interface Ranked {
  from: number;
  to: number;
  /** Where stretches overlap, the lowest rank has the time. Among equals, the one that began first. */
  rank: number;
}

/** Cuts overlapping stretches so that each moment belongs to exactly one. */
export function removeOverlaps<T extends Ranked>(stretches: T[]): T[] {
  const waiting = stretches.filter(({ from, to }) => to > from).sort((a, b) => b.from - a.from);
  const moments = [...new Set(waiting.flatMap(({ from, to }) => [from, to]))].sort((a, b) => a - b);
  const pieces: T[] = [];
  let open: T[] = [];
  moments.forEach((from, index) => {
    open = open.filter(({ to }) => to > from);
    for (let next = waiting.at(-1); next?.from === from; next = waiting.at(-1)) {
      open.push(next);
      waiting.pop();
    }
    const to = moments[index + 1];
    if (to === undefined || open.length === 0) return;
    pieces.push({ ...open.reduce((best, other) => (other.rank < best.rank ? other : best)), from, to });
  });
  return pieces;
}
