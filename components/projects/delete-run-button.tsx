"use client";

import { Button } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog-button";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { useWrite } from "@/components/ui/use-write";
import type { Run } from "@/lib/protocol/runs";

type Props = { run: Pick<Run, "id" | "title" | "state"> };

function DeleteForm({ run, close }: Props & { close: () => void }) {
  const state = useWrite();
  const remove = async () => (await state.write("DELETE", `/api/v1/runs/${run.id}`)).ok && location.replace("/");
  return (
    <>
      <Form submit="Delete the run" variant="danger" state={state} onSubmit={remove}>
        <p>
          “{run.title}” goes for good, with the runs under it. The audit log keeps who acted and when, without the
          details.
        </p>
        {run.state !== "finished" && (
          <Notice tone="warn" title="It has not finished">
            Deleting does not stop the agent. A pending request goes unanswered, and the next event starts the run anew.
          </Notice>
        )}
      </Form>
      <Button className="w-full" onClick={close}>
        Cancel
      </Button>
    </>
  );
}

/** For an owner. Afterwards it leaves for the Now screen. */
export function DeleteRunButton({ run }: Props) {
  return (
    <DialogButton label="Delete run…" variant="quiet" title="Delete this run?">
      {(close) => <DeleteForm run={run} close={close} />}
    </DialogButton>
  );
}
