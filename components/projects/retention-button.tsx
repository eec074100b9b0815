"use client";

import { DialogButton } from "@/components/ui/dialog-button";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { useEdits } from "@/components/ui/use-edits";
import { useWrite } from "@/components/ui/use-write";
import type { ProjectSummary } from "@/lib/protocol/access";
import { plural } from "@/lib/text/format";

function RetentionForm({ project, close }: { project: ProjectSummary; close: () => void }) {
  const state = useWrite();
  const { field, values, changes } = useEdits({ retentionDays: String(project.retentionDays || "") });
  const retentionDays = Number(values.retentionDays);
  const body = "retentionDays" in changes ? { retentionDays } : {};
  const save = async () =>
    (await state.write("PATCH", `/api/v1/projects/${project.name}/settings`, body)).ok && close();
  return (
    <Form
      submit={retentionDays > 0 ? `Delete runs after ${plural(retentionDays, "day")}` : "Keep runs for good"}
      variant={retentionDays > 0 ? "danger" : "primary"}
      state={state}
      onSubmit={save}
    >
      <Field
        label="Days to keep a run after its last activity"
        type="number"
        inputMode="numeric"
        min={0}
        max={36_500}
        {...field("retentionDays")}
        hint="Leave it empty to keep runs for good."
      />
      {retentionDays > 0 && (
        <Notice tone="warn" title="Older runs start to go within a minute">
          Imported ones too, and it cannot be undone. A run with a pending request is kept.
        </Notice>
      )}
    </Form>
  );
}

export function RetentionButton({ project }: { project: ProjectSummary }) {
  return (
    <DialogButton label="Retention" title={`Retention in “${project.name}”`}>
      {(close) => <RetentionForm project={project} close={close} />}
    </DialogButton>
  );
}
