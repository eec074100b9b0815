import type { Rejection } from "./deliver";

/** Something that the person should know, and that must not interrupt the agent. */
export type Notice =
  | { kind: "not_configured" | "away" | "refused" | "disk" | "warning"; message: string }
  | ({ kind: "rejected"; message: string } & Rejection);

export type Notify = (notice: Notice) => void;

export const printNotice: Notify = ({ message }) => console.error(`loopwatch: ${message}`);

const MOST_REMEMBERED = 1000;

/** Says each thing once, since a long run would repeat it for hours. A listener that throws harms nothing. */
export function withoutRepeats(listener: Notify): Notify {
  const said = new Set<string>();
  return (notice) => {
    // Each rejection is about another event, and each stretch away is announced only once anyway.
    if (notice.kind !== "rejected" && notice.kind !== "away") {
      if (said.has(notice.message)) return;
      if (said.size === MOST_REMEMBERED) said.clear();
      said.add(notice.message);
    }
    try {
      listener(notice);
    } catch {
      printNotice(notice);
    }
  };
}
