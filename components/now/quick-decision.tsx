"use client";

import type { ReactNode } from "react";
import { ApproveButton } from "@/components/request/approve-button";
import { useDecision } from "@/components/request/use-decision";
import { Button } from "@/components/ui/button";
import { ErrorText } from "@/components/ui/notice";
import { Steady } from "@/components/ui/steady";

interface Props {
  requestId: string;
  shown: string[];
  danger: string | null;
  preview: ReactNode;
  /** What became of the request, once it is closed. */
  outcome: ReactNode;
}

export function QuickDecision({ requestId, shown, danger, preview, outcome }: Props) {
  const { decide, busy, error, lost } = useDecision(requestId, shown);
  return (
    <div className="relative space-y-2">
      {outcome || (
        <Steady className="grid grid-cols-2 gap-2">
          <Button busy={busy} onClick={() => decide({ outcome: "rejected" })}>
            Reject
          </Button>
          <ApproveButton
            danger={danger}
            preview={preview}
            busy={busy}
            onApprove={() => decide({ outcome: "approved" })}
          />
        </Steady>
      )}
      <ErrorText>{(!outcome || lost) && error}</ErrorText>
    </div>
  );
}
