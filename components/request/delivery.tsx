import { AgentText } from "@/components/agent-text/text";
import { Receipts } from "@/components/ui/receipts";
import { deliverySteps, type ShownRequest } from "@/lib/present/request";
import type { Run } from "@/lib/protocol/runs";

/** Whether a decision is recorded, delivered or acted on. As tall as the row of buttons that it replaces. */
export function Delivery({ request, run }: { request: ShownRequest; run: Run }) {
  if (!request.decision) {
    const why = request.status === "expired" ? "Nobody answered in time. It was neither approved nor rejected." : null;
    return (
      <p className="flex min-h-11 items-center rounded-xl bg-well px-3 py-2 text-sm">
        <AgentText>{why ?? request.closedReason ?? "The agent no longer needs an answer."}</AgentText>
      </p>
    );
  }
  return <Receipts steps={deliverySteps(request, run)} />;
}
