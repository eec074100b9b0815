"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import type { Hold } from "@/lib/protocol/present/request";
import { SecondStep } from "./second-step";

const GO_ON = { limit: "Raise and go on", stuck: "Let it go on" };

interface Props {
  /** Why the action looks destructive. It then takes a second step, which shows `preview`. */
  danger: string | null;
  preview?: ReactNode;
  hold?: Hold | null;
  busy: boolean;
  focusKey?: string;
  onApprove: () => void;
}

export function ApproveButton({ danger, preview, hold, busy, focusKey, onApprove }: Props) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button
        variant="primary"
        busy={busy}
        data-focus-key={focusKey}
        onClick={danger ? () => setAsking(true) : onApprove}
      >
        {hold ? GO_ON[hold] : danger ? "Approve…" : "Approve"}
      </Button>
      {danger && (
        <SecondStep
          open={asking}
          onClose={() => setAsking(false)}
          title="Approve a destructive action?"
          confirm="Yes, approve"
          onConfirm={onApprove}
        >
          <p>It looks as if this {danger}. Loopwatch cannot take that back.</p>
          {preview}
        </SecondStep>
      )}
    </>
  );
}
