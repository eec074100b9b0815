"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import type { Decidable, Ending } from "@/lib/present/request";
import { ConfirmDecision } from "./confirm-decision";
import { DraftedWords } from "./drafted";
import type { Deciding } from "./use-decision";

const ENDINGS = {
  stop: {
    label: "Stop…",
    title: "Stop this run?",
    confirm: "Stop the run",
    effect: "It ends as cancelled, with its child runs, once its harness hears of it.",
  },
  give_up: {
    label: "Give up…",
    title: "Give up on this run?",
    confirm: "Yes, give up",
    effect: "The run ends for good, with its work unfinished. It cannot be started again from here.",
  },
};

interface ConfirmProps {
  request: Decidable;
  ending: Ending;
  open: boolean;
  onClose: () => void;
  onConfirm: () => void;
}

/** The second step of a decision that ends the run. */
export function ConfirmEnding({ request, ending, ...dialog }: ConfirmProps) {
  const { title, confirm, effect } = ENDINGS[ending];
  return (
    <ConfirmDecision {...dialog} title={title} confirm={confirm}>
      <p>{effect}</p>
      <DraftedWords request={request} />
    </ConfirmDecision>
  );
}

interface Props {
  request: Decidable;
  deciding: Deciding;
  label?: string;
  focusKey?: string;
  onReject?: () => void;
}

export function RejectButton({
  request,
  deciding,
  label = request.hold === "budget" ? "Leave paused" : "Reject",
  focusKey,
  onReject = deciding.reject,
}: Props) {
  const [asking, setAsking] = useState(false);
  const { ending } = request;
  return (
    <>
      <Button busy={deciding.busy} data-focus-key={focusKey} onClick={ending ? () => setAsking(true) : onReject}>
        {deciding.sending === "rejected" ? "Sending…" : ending ? ENDINGS[ending].label : label}
      </Button>
      {ending && (
        <ConfirmEnding {...{ request, ending }} open={asking} onClose={() => setAsking(false)} onConfirm={onReject} />
      )}
    </>
  );
}
