import type { EventOf, Outcome } from "@/lib/protocol/events";

/** The highest numbers so far, so that the order of the two heartbeats' dates does not matter. */
export type Backlog = { announced: number; sent: number; afterFinish?: number };

export function noteBacklog(memory: { backlog?: Backlog }, event: EventOf<"heartbeat">, outcome?: Outcome): void {
  const known = memory.backlog ?? { announced: 0, sent: 0 };
  // Such a finish never overtakes a backlog, so all that came before it is here. The backlog counts if the run goes on.
  const field = outcome === "succeeded" || outcome === "unknown" ? "afterFinish" : "announced";
  memory.backlog = {
    ...known,
    [field]: Math.max(known[field] ?? 0, event.backlog ?? 0),
    sent: Math.max(known.sent, event.backlogSent ?? 0),
  };
}

export function reopenBacklog({ backlog }: { backlog?: Backlog }): void {
  if (backlog) backlog.announced = Math.max(backlog.announced, backlog.afterFinish ?? 0);
}
