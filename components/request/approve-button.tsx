"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import type { Decidable } from "@/lib/present/request";
import { ConfirmDecision } from "./confirm-decision";
import { DraftedWords, EditedFields } from "./drafted";
import type { Deciding } from "./use-decision";

const GO_ON = { limit: "Raise and go on", budget: "Raise for today", stuck: "Let it go on" };

interface Props {
  request: Decidable;
  deciding: Deciding;
  /** The action as it was asked, for the second step that a destructive one takes. */
  preview?: ReactNode;
  focusKey?: string;
}

export function ApproveButton({ request, deciding, preview, focusKey }: Props) {
  const { edit, danger, busy, sending, approve } = deciding;
  const [asking, setAsking] = useState(false);
  const label = request.hold ? GO_ON[request.hold] : danger ? "Approve…" : "Approve";
  return (
    <>
      <Button
        variant="primary"
        busy={busy}
        disabled={Boolean(edit?.error)}
        data-focus-key={focusKey}
        onClick={danger ? () => setAsking(true) : approve}
      >
        {sending === "approved" ? "Sending…" : label}
      </Button>
      {danger && (
        <ConfirmDecision
          open={asking}
          onClose={() => setAsking(false)}
          title="Approve a destructive action?"
          confirm="Yes, approve"
          onConfirm={approve}
        >
          <p>It looks as if this {danger}. Loopwatch cannot take that back.</p>
          {edit ? <EditedFields edit={edit} /> : preview}
          <DraftedWords request={request} />
        </ConfirmDecision>
      )}
    </>
  );
}
