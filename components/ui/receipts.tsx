import { Check, CircleDashed, Square, X } from "lucide-react";
import type { DeliveryStep } from "@/lib/present/request";
import { LocalTime } from "./local-time";

const STYLES = {
  done: { Icon: Check, look: "bg-good-soft text-good" },
  awaited: { Icon: CircleDashed, look: "bg-well text-muted" },
  refused: { Icon: X, look: "bg-bad-soft text-bad" },
  ended: { Icon: Square, look: "bg-well" },
};

/** Recorded, delivered and resumed, or one line once all three hold. As tall as the buttons that it replaces. */
export function Receipts({ steps }: { steps: DeliveryStep[] }) {
  const last = steps.at(-1);
  const allDone = last && steps.every(({ state }) => state === "done");
  const shown = allDone ? [{ ...last, label: "Delivered, and the agent resumed" }] : steps;
  return (
    <ol aria-label="Delivery" aria-live="polite" className="grid auto-cols-fr grid-flow-col gap-1">
      {shown.map(({ label, at, state }) => {
        const { Icon, look } = STYLES[state];
        return (
          <li
            key={label}
            className={`flex min-h-11 items-center justify-center gap-1.5 rounded-xl px-1.5 leading-tight [overflow-wrap:normal] ${allDone ? "text-sm" : "text-xs"} ${look}`}
          >
            <Icon aria-hidden strokeWidth={2.5} className={allDone ? "size-3.5" : "size-3.5 max-sm:hidden"} />
            <span className="[&_time]:whitespace-normal">
              <span className={allDone ? "mr-2 font-semibold" : "block font-semibold"}>{label}</span>
              {at && <LocalTime at={at} />}
            </span>
          </li>
        );
      })}
    </ol>
  );
}
