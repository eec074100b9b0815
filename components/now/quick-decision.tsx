"use client";

import type { ReactNode } from "react";
import { ApproveButton } from "@/components/request/approve-button";
import { RejectButton } from "@/components/request/reject-button";
import { useDecision } from "@/components/request/use-decision";
import { ErrorText } from "@/components/ui/notice";
import { TapGuard } from "@/components/ui/tap-guard";
import { type Decidable, editFitsCard } from "@/lib/present/request";

interface Props {
  request: Decidable;
  shown: string[];
  preview: ReactNode;
  /** The link to the Request screen, for an edit that the card cannot show whole or that cannot be approved. */
  review: ReactNode;
}

export function QuickDecision({ request, shown, preview, review }: Props) {
  const deciding = useDecision(request, shown);
  const { edit, error } = deciding;
  if (edit && (edit.error || !editFitsCard(edit))) return review;
  return (
    <div className="relative space-y-2">
      {/* Keyed, so that an edit from another tab holds the buttons even if it moves nothing. */}
      <TapGuard key={JSON.stringify(edit?.input)} className="grid grid-cols-2 gap-2">
        <RejectButton {...{ request, deciding }} />
        <ApproveButton {...{ request, deciding, preview }} />
      </TapGuard>
      <ErrorText>{error}</ErrorText>
    </div>
  );
}
