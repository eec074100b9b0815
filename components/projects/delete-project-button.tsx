"use client";

import { useState } from "react";
import { DialogButton } from "@/components/ui/dialog-button";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { useWrite } from "@/components/ui/use-write";
import type { ProjectContents, ProjectSummary } from "@/lib/protocol/access";
import { deletionText } from "./deletion-text";

type Props = { project: ProjectSummary; contents: ProjectContents };

function DeleteForm({ project: { name, runs }, contents }: Props) {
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
      <p>{deletionText(runs, contents).join(" ")}</p>
      <p>The audit log keeps who acted and when, without the runs’ details. It cannot be undone.</p>
      <Field
        label={`Type “${name}” to confirm`}
        autoComplete="off"
        autoCapitalize="none"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
    </Form>
  );
}

export function DeleteProjectButton({ project, contents }: Props) {
  return (
    <DialogButton label="Delete…" title={`Delete “${project.name}”?`}>
      {() => <DeleteForm project={project} contents={contents} />}
    </DialogButton>
  );
}
