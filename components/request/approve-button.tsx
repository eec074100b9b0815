"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Steady } from "@/components/ui/steady";

interface Props {
  /** Why the action looks destructive. It then takes a second step, which shows `preview`. */
  danger: string | null;
  preview?: ReactNode;
  busy: boolean;
  focusKey?: string;
  onApprove: () => void;
}

export function ApproveButton({ danger, preview, busy, focusKey, onApprove }: Props) {
  const [asking, setAsking] = useState(false);
  function approve() {
    setAsking(false);
    onApprove();
  }
  return (
    <>
      <Button
        variant="primary"
        busy={busy}
        data-focus-key={focusKey}
        onClick={danger ? () => setAsking(true) : approve}
      >
        {danger ? "Approve…" : "Approve"}
      </Button>
      {danger && (
        <Dialog open={asking} onClose={() => setAsking(false)} title="Approve a destructive action?">
          <p>It looks as if this {danger}. Loopwatch cannot take that back.</p>
          {preview}
          <Steady fixed className="grid gap-2">
            <Button variant="danger" onClick={approve}>
              Yes, approve
            </Button>
            <Button onClick={() => setAsking(false)}>Cancel</Button>
          </Steady>
        </Dialog>
      )}
    </>
  );
}
