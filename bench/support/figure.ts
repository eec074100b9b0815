/** One line of the report. A figure with no bound is there for scale. */
export interface Figure {
  what: string;
  value: number;
  unit: string;
  under?: number;
  atLeast?: number;
}

function percentile(samples: number[], share: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.ceil(sorted.length * share) - 1] ?? Number.NaN;
}

export const median = (samples: number[]) => percentile(samples, 0.5);
export const p95 = (samples: number[]) => percentile(samples, 0.95);

export async function msOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const shown = (value: number) => value.toLocaleString("en-US", { maximumSignificantDigits: 3 });

const line = (what: string, values: string[], rest = "") =>
  `${what.padEnd(72)}${values.map((value) => value.padStart(9)).join("")} ${rest}`.trimEnd();

export const COMPARISON_HEADING = line("", ["ratio", "other", "this"]);

/** `other` is the same figure of another checkout. The target is judged on this one. */
export function figureLine({ what, value, unit, under, atLeast }: Figure, other?: Figure): string {
  const bound = under ?? atLeast;
  const met = under === undefined ? value >= (atLeast ?? 0) : value < under;
  const target = bound === undefined ? "" : `${under === undefined ? "at least" : "under"} ${shown(bound)}`;
  const verdict = target && (met ? "met" : "MISSED");
  const compared = other ? [other.value ? `${shown(value / other.value)}×` : "", shown(other.value)] : [];
  return line(what, [...compared, shown(value)], `${unit.padEnd(13)}${target.padEnd(14)}${verdict}`);
}
