"use client";

import { DialogButton } from "@/components/ui/dialog-button";
import { Form } from "@/components/ui/form";
import { useEdits } from "@/components/ui/use-edits";
import { useWrite } from "@/components/ui/use-write";
import type { LimitsReport } from "@/lib/protocol/projects";
import { LimitFields, limitChangesOf, typedLimits } from "./limit-fields";

type Props = LimitsReport & { runId: string };

function LimitsForm({ runId, limits, spent, cost, close }: Props & { close: () => void }) {
  const state = useWrite();
  const { field, changes } = useEdits(typedLimits(limits));
  async function save() {
    if ((await state.write("PATCH", `/api/v1/runs/${runId}/limits`, limitChangesOf(changes))).ok) close();
  }
  return (
    <Form submit="Save the limits" state={state} onSubmit={save}>
      <p className="text-muted text-sm">
        At a limit the run is told to pause, and you are asked whether it may go on. Child runs count too.
      </p>
      <LimitFields field={field} spent={spent} cost={cost} />
    </Form>
  );
}

export function LimitsButton(props: Props) {
  const label = Object.keys(props.limits).length > 0 ? "Change limits" : "Set limits";
  return (
    <DialogButton label={label} title="Limits for this run">
      {(close) => <LimitsForm {...props} close={close} />}
    </DialogButton>
  );
}
