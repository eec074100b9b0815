import type { Rejection } from "./deliver";

/** Something that the person should know, and that must not interrupt the agent. `away`: the server is unreachable. */
export type Notice =
  | { kind: "not_configured" | "away" | "refused" | "disk" | "warning"; message: string }
  | ({ kind: "rejected"; message: string } & Rejection);

export type Notify = (notice: Notice) => void;

export const printNotice: Notify = ({ message }) => console.error(`loopwatch: ${message}`);

const MAX_REMEMBERED = 1000;

/** Passes on each message once, since a long run would repeat it for hours. A listener that throws harms nothing. */
export function withoutRepeats(listener: Notify): Notify {
  const seen = new Set<string>();
  return (notice) => {
    // Each rejection is about another event, and the reporter announces an outage only once.
    if (notice.kind !== "rejected" && notice.kind !== "away") {
      if (seen.has(notice.message)) return;
      if (seen.size === MAX_REMEMBERED) seen.clear();
      seen.add(notice.message);
    }
    try {
      listener(notice);
    } catch {
      printNotice(notice);
    }
  };
}
