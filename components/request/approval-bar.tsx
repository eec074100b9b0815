"use client";

import { type ReactNode, useState } from "react";
import { ActionBar } from "@/components/ui/action-bar";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { TextArea } from "@/components/ui/field";
import { ErrorText } from "@/components/ui/notice";
import { TapGuard } from "@/components/ui/tap-guard";
import { useHydrated } from "@/components/ui/use-hydrated";
import type { Decidable } from "@/lib/present/request";
import { ApproveButton } from "./approve-button";
import { EditInput } from "./edit-input";
import { RejectButton } from "./reject-button";
import { isSettled } from "./sent-decisions";
import { useDecision, useSentDecisions } from "./use-decision";

interface Props {
  request: Decidable;
  shown: string[];
  preview: ReactNode;
  /** What became of the request, once it is closed. It stands where the buttons stood. */
  outcome: ReactNode;
}

export function ApprovalBar({ request, shown, preview, outcome }: Props) {
  const deciding = useDecision(request, shown);
  const { draft, edit, change, busy, error } = deciding;
  const { editable } = request;
  const hydrated = useHydrated();
  const settled = useSentDecisions().some((sent) => sent.requestId === request.id && isSettled(sent));
  const [editing, setEditing] = useState(false);
  // The sheet stays when someone else closes the request, and goes once this person's own decision has its answer.
  if (editing && (draft.sent || settled)) setEditing(false);
  return (
    <ActionBar>
      {outcome || (
        <>
          <ErrorText>{!editing && error}</ErrorText>
          {edit && (
            <p className={`text-sm ${edit.error ? "text-bad" : "text-ask"}`}>
              {edit.error ? "Your edit cannot be approved as it is." : "Approve sends your edit."}
            </p>
          )}
          <div className="mb-0 flex flex-col gap-2 lg:grid lg:grid-cols-[6fr_5fr] lg:items-end lg:gap-8">
            <TextArea
              label="Note for the agent"
              hideLabel
              placeholder="Add a note for the agent"
              rows={1}
              data-focus-key="m"
              readOnly={!hydrated || deciding.sending !== null}
              value={draft.note}
              onChange={(event) => change({ note: event.target.value })}
            />
            <TapGuard fixed className={`grid gap-2 ${editable ? "grid-cols-[2fr_2fr_3fr]" : "grid-cols-2"}`}>
              <RejectButton {...{ request, deciding }} focusKey="r" />
              {editable && (
                <Button busy={busy} data-shortcut="e" onClick={() => setEditing(true)}>
                  Edit
                </Button>
              )}
              <ApproveButton {...{ request, deciding, preview }} focusKey="a" />
            </TapGuard>
          </div>
        </>
      )}
      {editable && (
        <Dialog open={editing} onClose={() => setEditing(false)} title="Edit, then approve">
          <EditInput {...{ request, deciding }} action={editable} closed={Boolean(outcome) && !deciding.sending} />
        </Dialog>
      )}
    </ActionBar>
  );
}
