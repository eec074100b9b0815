"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { SecondStep } from "./second-step";

interface Props {
  /** Rejecting ends the run, so it takes a second step. */
  stops: boolean;
  busy: boolean;
  focusKey?: string;
  onReject: () => void;
}

export function RejectButton({ stops, busy, focusKey, onReject }: Props) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button busy={busy} data-focus-key={focusKey} onClick={stops ? () => setAsking(true) : onReject}>
        {stops ? "Stop…" : "Reject"}
      </Button>
      {stops && (
        <SecondStep
          open={asking}
          onClose={() => setAsking(false)}
          title="Stop this run?"
          confirm="Stop the run"
          onConfirm={onReject}
        >
          <p>It ends as cancelled, with its child runs, once its harness hears of it.</p>
        </SecondStep>
      )}
    </>
  );
}
