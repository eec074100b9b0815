"use client";

import { DialogButton } from "@/components/ui/dialog-button";
import { Field, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { useEdits } from "@/components/ui/use-edits";
import { useWrite } from "@/components/ui/use-write";
import type { ProjectSummary } from "@/lib/protocol/access";
import { COMMAND_LEVEL } from "@/lib/protocol/projects";

function LevelsForm({ project, close }: { project: ProjectSummary; close: () => void }) {
  const state = useWrite();
  const stored = { levels: project.levels?.join(", ") ?? "", minimumLevel: project.minimumLevel ?? "" };
  const { field, values, changes } = useEdits(stored);
  const levels = values.levels.split(",").flatMap((level) => level.trim() || []);
  const body = {
    ...("levels" in changes && { levels }),
    ...("minimumLevel" in changes && { minimumLevel: values.minimumLevel || null }),
  };
  // A minimum that was taken off the list stays on show, so that saving says so and does not quietly drop it.
  const choices = [...new Set([...levels, values.minimumLevel])].filter(Boolean);
  const save = async () =>
    (await state.write("PATCH", `/api/v1/projects/${project.name}/settings`, body)).ok && close();
  return (
    <Form submit="Save" state={state} onSubmit={save}>
      <Field
        label="Levels, weakest first"
        placeholder={`reviewed, ${COMMAND_LEVEL}, proved`}
        autoCapitalize="none"
        {...field("levels")}
        hint={`Separate them with commas. A verdict names its level. Checks that Loopwatch runs count as “${COMMAND_LEVEL}”.`}
      />
      <Select label="The least that verifies" {...field("minimumLevel")} hint="Earlier runs are judged again too.">
        <option value="">Any pass</option>
        {choices.map((level) => (
          <option key={level}>{level}</option>
        ))}
      </Select>
    </Form>
  );
}

export function LevelsButton({ project }: { project: ProjectSummary }) {
  return (
    <DialogButton label="Levels" title={`Levels of proof in “${project.name}”`}>
      {(close) => <LevelsForm project={project} close={close} />}
    </DialogButton>
  );
}
