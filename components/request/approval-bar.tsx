"use client";

import { type ReactNode, useState } from "react";
import { ActionBar } from "@/components/ui/action-bar";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { TextArea } from "@/components/ui/field";
import { ErrorText } from "@/components/ui/notice";
import { Steady } from "@/components/ui/steady";
import { useDraft } from "@/components/ui/use-draft";
import type { Hold } from "@/lib/protocol/present/request";
import type { Action } from "@/lib/protocol/requests";
import { ApproveButton } from "./approve-button";
import { EditInput } from "./edit-input";
import { RejectButton } from "./reject-button";
import { useDecision } from "./use-decision";

interface Props {
  requestId: string;
  shown: string[];
  danger: string | null;
  preview: ReactNode;
  hold: Hold | null;
  /** The action, if it may be edited. */
  editable: Action | null;
  /** What became of the request, once it is closed. It stands where the buttons stood. */
  outcome: ReactNode;
}

export function ApprovalBar({ requestId, shown, danger, preview, hold, editable, outcome }: Props) {
  const { decide, busy, error, lost } = useDecision(requestId, shown);
  const [note, setNote] = useDraft(`note.${requestId}`, "");
  const [editing, setEditing] = useState(false);
  const approve = (input?: unknown) => decide({ outcome: "approved", input, note });
  if (outcome) {
    return (
      <ActionBar>
        <ErrorText>{lost && error}</ErrorText>
        {outcome}
      </ActionBar>
    );
  }
  return (
    <ActionBar>
      <ErrorText>{!editing && error}</ErrorText>
      <div className="mb-0 flex flex-col gap-2 lg:grid lg:grid-cols-[6fr_5fr] lg:items-end lg:gap-8">
        <TextArea
          label="Note for the agent"
          hideLabel
          placeholder="Add a note for the agent"
          rows={1}
          data-focus-key="m"
          value={note}
          onChange={(event) => setNote(event.target.value)}
        />
        <Steady fixed className={`grid gap-2 ${editable ? "grid-cols-[2fr_2fr_3fr]" : "grid-cols-2"}`}>
          <RejectButton
            stops={hold !== null}
            busy={busy}
            focusKey="r"
            onReject={() => decide({ outcome: "rejected", note })}
          />
          {editable && (
            <Button busy={busy} data-shortcut="e" onClick={() => setEditing(true)}>
              Edit
            </Button>
          )}
          <ApproveButton {...{ danger, preview, hold, busy }} focusKey="a" onApprove={() => approve()} />
        </Steady>
      </div>
      {editable && (
        <Dialog open={editing} onClose={() => setEditing(false)} title="Edit, then approve">
          <EditInput requestId={requestId} action={editable} busy={busy} error={error} onApprove={approve} />
        </Dialog>
      )}
    </ActionBar>
  );
}
