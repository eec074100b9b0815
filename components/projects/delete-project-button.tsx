"use client";

import { useState } from "react";
import { DialogButton } from "@/components/people/dialog-button";
import { Form } from "@/components/people/form";
import { Field } from "@/components/ui/field";
import { useWrite } from "@/components/ui/use-write";
import type { ProjectSummary } from "@/lib/protocol/access";
import { plural } from "@/lib/protocol/text";

function DeleteForm({ name, runs }: ProjectSummary) {
  const state = useWrite();
  const [typed, setTyped] = useState("");
  return (
    <Form
      submit="Delete the project"
      variant="danger"
      disabled={typed.trim() !== name}
      state={state}
      onSubmit={() => state.write("DELETE", `/api/v1/projects/${name}`)}
    >
      <p>
        This deletes {plural(runs, "run")} and ends the project’s agent tokens. The audit log keeps who acted and when,
        without the runs’ details. It cannot be undone.
      </p>
      <Field
        label={`Type ${name} to confirm`}
        autoComplete="off"
        autoCapitalize="none"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
    </Form>
  );
}

export function DeleteProjectButton({ project }: { project: ProjectSummary }) {
  return (
    <DialogButton label="Delete…" title={`Delete ${project.name}?`}>
      {() => <DeleteForm {...project} />}
    </DialogButton>
  );
}
