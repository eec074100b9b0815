"use client";

import { DialogButton } from "@/components/people/dialog-button";
import { Form } from "@/components/people/form";
import { Field } from "@/components/ui/field";
import { useWrite } from "@/components/ui/use-write";
import type { LimitsReport } from "@/lib/protocol/projects";

const FIELDS = [
  { name: "costUsd", label: "Cost, in dollars", what: "cost", step: "any", min: 0.0001 },
  { name: "tokens", label: "Tokens", what: "tokens", step: 1, min: 1 },
  { name: "iterations", label: "Iterations", what: "iterations", step: 1, min: 1 },
  { name: "minutes", label: "Minutes of work", what: "time", step: "any", min: 0.01 },
] as const;

type Props = LimitsReport & { runId: string };

function LimitsForm({ runId, limits, spent, close }: Props & { close: () => void }) {
  const state = useWrite();
  async function save(field: (name: string) => string) {
    const given = FIELDS.flatMap(({ name }) => (field(name) ? [[name, Number(field(name))]] : []));
    if ((await state.write("PUT", `/api/v1/runs/${runId}/limits`, Object.fromEntries(given))).ok) close();
  }
  return (
    <Form submit="Save the limits" state={state} onSubmit={save}>
      <p className="text-muted text-sm">
        At a limit the run is told to pause, and you are asked whether it may go on. Child runs count too.
      </p>
      <div className="grid grid-cols-2 gap-3">
        {FIELDS.map(({ what, ...field }) => {
          const used = spent[field.name];
          return (
            <Field
              key={field.name}
              {...field}
              type="number"
              inputMode="decimal"
              max={1e12}
              placeholder="No limit"
              defaultValue={limits[field.name]}
              hint={
                used === null
                  ? `Cannot hold: the run reports no ${what}`
                  : `${used.toLocaleString("en-US", { maximumFractionDigits: field.name === "costUsd" ? 2 : 0 })} so far`
              }
            />
          );
        })}
      </div>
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
