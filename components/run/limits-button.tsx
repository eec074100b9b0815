"use client";

import { DialogButton } from "@/components/people/dialog-button";
import { Form } from "@/components/people/form";
import { useWrite } from "@/components/ui/use-write";
import type { LimitsReport } from "@/lib/protocol/projects";
import { LimitFields, typedLimits } from "./limit-fields";

type Props = LimitsReport & { runId: string };

function LimitsForm({ runId, limits, spent, close }: Props & { close: () => void }) {
  const state = useWrite();
  async function save(field: (name: string) => string) {
    if ((await state.write("PUT", `/api/v1/runs/${runId}/limits`, typedLimits(field))).ok) close();
  }
  return (
    <Form submit="Save the limits" state={state} onSubmit={save}>
      <p className="text-muted text-sm">
        At a limit the run is told to pause, and you are asked whether it may go on. Child runs count too.
      </p>
      <LimitFields limits={limits} spent={spent} />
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
