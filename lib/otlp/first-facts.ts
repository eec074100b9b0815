import type { AnyEvent } from "@/lib/protocol/events";

const FACTS = ["title", "goal", "harness"] as const;
type Facts = Partial<Record<(typeof FACTS)[number], unknown>>;

/**
 * Each trace of a conversation starts the run again. Drops, in place, the facts that the run has by then, so that it
 * keeps the title of its first turn, or the one that its harness gave.
 */
export function keepFirstFacts(events: (AnyEvent & Facts)[], known: (run: string) => Facts | undefined): void {
  const byRun = new Map<string, Facts>();
  const starts = events.filter(({ type }) => type === "run.started").sort((a, b) => Number(a.at) - Number(b.at));
  for (const event of starts) {
    const facts = byRun.get(event.run) ?? { ...known(event.run) };
    byRun.set(event.run, facts);
    for (const fact of FACTS) {
      if (facts[fact]) delete event[fact];
      else facts[fact] = event[fact];
    }
  }
}
