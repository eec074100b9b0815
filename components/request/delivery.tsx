import { Check, CircleDashed, X } from "lucide-react";
import { Words } from "@/components/agent-text/text";
import { LocalTime } from "@/components/ui/local-time";
import type { AgentRequest } from "@/lib/protocol/requests";

const LOOKS = {
  done: { Icon: Check, look: "bg-good-soft text-good" },
  awaited: { Icon: CircleDashed, look: "bg-well text-muted" },
  refused: { Icon: X, look: "bg-bad-soft text-bad" },
};

/** Recorded, delivered and resumed are three facts. As tall as a row of buttons, whose place it takes. */
export function Delivery({ request }: { request: AgentRequest }) {
  const { decision, deliveredAt, resumedAt, applied } = request;
  if (!decision) {
    const why = request.status === "expired" ? "Nobody answered in time. It was neither approved nor rejected." : null;
    return (
      <p className="flex min-h-11 items-center rounded-xl bg-well px-3 py-2 text-sm">
        <Words>{why ?? request.closedReason ?? "The agent no longer needs an answer."}</Words>
      </p>
    );
  }
  const steps = [
    { label: "Recorded", at: decision.at, refused: false },
    {
      label: deliveredAt ? (applied === false ? "Not applied" : "Delivered") : "Not delivered yet",
      at: deliveredAt,
      refused: applied === false,
    },
    { label: resumedAt ? "Resumed" : "Not resumed yet", at: resumedAt, refused: false },
  ];
  return (
    <ol aria-label="Delivery" aria-live="polite" className="grid grid-cols-3 gap-1">
      {steps.map(({ label, at, refused }) => {
        const { Icon, look } = LOOKS[refused ? "refused" : at ? "done" : "awaited"];
        return (
          <li
            key={label}
            className={`flex min-h-11 items-center justify-center gap-1.5 rounded-xl px-1.5 text-xs leading-tight [overflow-wrap:normal] ${look}`}
          >
            <Icon aria-hidden strokeWidth={2.5} className="size-3.5" />
            <span>
              <span className="block font-semibold">{label}</span>
              {at && <LocalTime at={at} />}
            </span>
          </li>
        );
      })}
    </ol>
  );
}
