"use client";

import { DialogButton } from "@/components/ui/dialog-button";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { useWrite } from "@/components/ui/use-write";

function ProjectForm({ close }: { close: () => void }) {
  const state = useWrite();
  async function make(field: (name: string) => string) {
    if ((await state.write("POST", "/api/v1/projects", { name: field("name") })).ok) close();
  }
  return (
    <Form submit="Make the project" state={state} onSubmit={make}>
      <Field
        label="Name"
        name="name"
        required
        maxLength={64}
        autoComplete="off"
        autoCapitalize="none"
        hint="Letters, digits, dots, dashes and underscores. It cannot be changed."
      />
    </Form>
  );
}

export function NewProjectButton() {
  return (
    <DialogButton label="New project" variant="primary" title="New project">
      {(close) => <ProjectForm close={close} />}
    </DialogButton>
  );
}
