"use client";

import { DialogButton } from "@/components/ui/dialog-button";
import { Field, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Switch } from "@/components/ui/switch";
import { useEdits } from "@/components/ui/use-edits";
import { useWrite } from "@/components/ui/use-write";
import type { Destination } from "@/lib/protocol/notify";
import { changeOf, formValuesOf } from "./preference-edits";

interface Props {
  destination: Destination;
  path: string;
  projects: string[];
}

const SWITCHES = [
  ["requests", "Requests", "Approvals, questions and reached limits"],
  ["stuck", "Stuck runs", "And missed or doubled scheduled starts"],
  ["review", "Ready for review", "Work that ended while you were away"],
  ["finished", "Finished runs", undefined],
  ["hideContent", "Keep content out", "Say only that something needs a look"],
] as const;

function PreferencesForm({ destination, path, projects, close }: Props & { close: () => void }) {
  const state = useWrite();
  const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const { field, toggle, values, changes } = useEdits(formValuesOf(destination, here));
  const save = async () => (await state.write("PATCH", path, changeOf(values, changes))).ok && close();
  const { project: limitedTo } = destination.preferences;
  return (
    <Form submit="Save" state={state} onSubmit={save}>
      <Field label="Name" required maxLength={200} {...field("name")} />
      {SWITCHES.map(([key, label, hint]) => (
        <Switch key={key} label={label} hint={hint} {...toggle(key)} />
      ))}
      <Switch label="Quiet hours" hint="What is still open is sent when they end" {...toggle("quiet")} />
      {values.quiet && (
        <>
          <div className="grid grid-cols-2 gap-3">
            <Field label="From" type="time" required {...field("from")} />
            <Field label="Until" type="time" required {...field("to")} />
          </div>
          <Select label="Time zone" {...field("timeZone")}>
            {[...new Set([values.timeZone, here, ...Intl.supportedValuesOf("timeZone")])].map((zone) => (
              <option key={zone}>{zone}</option>
            ))}
          </Select>
        </>
      )}
      {(projects.length > 1 || limitedTo) && (
        <Select label="Project" {...field("project")}>
          <option value="">Every project</option>
          {limitedTo && destination.projectGone && <option value={limitedTo}>{limitedTo} (deleted)</option>}
          {projects.map((project) => (
            <option key={project}>{project}</option>
          ))}
        </Select>
      )}
    </Form>
  );
}

export function PreferencesButton(props: Props) {
  return (
    <DialogButton label="Change" title="What to send, and when">
      {(close) => <PreferencesForm {...props} close={close} />}
    </DialogButton>
  );
}
