"use client";

import type { ReactNode } from "react";
import { ApproveButton } from "@/components/request/approve-button";
import { RejectButton } from "@/components/request/reject-button";
import { useDecision } from "@/components/request/use-decision";
import { ErrorText } from "@/components/ui/notice";
import { Steady } from "@/components/ui/steady";
import type { Hold } from "@/lib/protocol/present/request";

interface Props {
  requestId: string;
  shown: string[];
  danger: string | null;
  preview: ReactNode;
  hold: Hold | null;
  /** What became of the request, once it is closed. */
  outcome: ReactNode;
}

export function QuickDecision({ requestId, shown, danger, preview, hold, outcome }: Props) {
  const { decide, busy, error, lost } = useDecision(requestId, shown);
  return (
    <div className="relative space-y-2">
      {outcome || (
        <Steady className="grid grid-cols-2 gap-2">
          <RejectButton stops={hold !== null} busy={busy} onReject={() => decide({ outcome: "rejected" })} />
          <ApproveButton
            danger={danger}
            preview={preview}
            hold={hold}
            busy={busy}
            onApprove={() => decide({ outcome: "approved" })}
          />
        </Steady>
      )}
      <ErrorText>{(!outcome || lost) && error}</ErrorText>
    </div>
  );
}
