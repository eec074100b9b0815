import type { AlarmRecord } from "@/lib/protocol/insights";
import { plural } from "@/lib/text/format";

const ENOUGH_MARKS = 10;

/** Counts and never a percentage: people mark few runs, and more readily those where the alarm was wrong. */
export function alarmSentence({ raised, right, wrong }: AlarmRecord): string {
  const marked = right + wrong;
  if (raised === 0) return "Not raised in any kept run.";
  if (marked === 0) return `Raised in ${plural(raised, "run")}, none marked.`;
  const caveat = marked < ENOUGH_MARKS ? ", too few to go by" : "";
  return `Raised in ${plural(raised, "run")}. Right in ${right} of the ${marked} marked${caveat}.`;
}
