"use client";

import type { ComponentProps } from "react";
import { DialogButton } from "@/components/ui/dialog-button";
import { Form } from "@/components/ui/form";
import { useWrite } from "@/components/ui/use-write";
import { OwnerSelect } from "./owner-select";

type Props = ComponentProps<typeof OwnerSelect> & { path: string };

function AssignForm({ path, close, ...choice }: Props & { close: () => void }) {
  const state = useWrite();
  async function save(field: (name: string) => string) {
    if ((await state.write("PATCH", path, { ownerId: field("ownerId") || null })).ok) close();
  }
  return (
    <Form submit="Save" state={state} onSubmit={save}>
      <OwnerSelect {...choice} />
      <p className="text-muted text-sm">Runs that are still going or await review move too. Finished ones stay.</p>
    </Form>
  );
}

/** Gives the machine or agent token at `path` to a person, or to nobody. */
export function AssignButton({ name, ...form }: Props & { name: string }) {
  if (form.people.length === 0) return null;
  return (
    <DialogButton label="Assign" title={`Whose is “${name}”?`}>
      {(close) => <AssignForm {...form} close={close} />}
    </DialogButton>
  );
}
