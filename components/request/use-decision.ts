import { useState } from "react";
import { useWrite } from "@/components/ui/use-write";
import type { DecisionInput } from "@/lib/protocol/requests";

/** Sends a decision, with the lines about the run that stood beside it. Only the server's reply makes it count. */
export function useDecision(requestId: string, shown: string[]) {
  const { write, busy, error } = useWrite();
  const [lost, setLost] = useState(false);
  async function decide(decision: DecisionInput): Promise<boolean> {
    const note = decision.note?.trim() || undefined;
    const result = await write("POST", `/api/v1/requests/${requestId}/decision`, { ...decision, note, shown });
    setLost(!result.ok && result.status === 409);
    return result.ok;
  }
  /** `lost`: someone else, or the clock, closed the request first. */
  return { decide, busy, error: lost && error ? `Yours was not recorded. ${error}` : error, lost };
}
