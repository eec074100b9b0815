"use client";

import { useState } from "react";
import { DialogButton } from "@/components/people/dialog-button";
import { Form } from "@/components/people/form";
import { Field, Select } from "@/components/ui/field";
import { Switch } from "@/components/ui/switch";
import { useWrite } from "@/components/ui/use-write";
import type { Destination, Preferences } from "@/lib/protocol/notify";

interface Props {
  destination: Destination;
  path: string;
  projects: string[];
}

const SWITCHES = [
  ["requests", "Requests", "Approvals, questions and reached limits"],
  ["stuck", "Stuck runs", "And missed or doubled scheduled starts"],
  ["finished", "Finished runs", undefined],
  ["hideContent", "Keep content out", "Say only that something needs a look"],
] as const;

function QuietHoursFields({ hours }: { hours: Preferences["quietHours"] }) {
  const [on, setOn] = useState(hours !== null);
  const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const { from, to, timeZone } = hours ?? { from: "22:00", to: "07:00", timeZone: here };
  return (
    <>
      <Switch
        label="Quiet hours"
        hint="What is still open is sent when they end"
        name="quiet"
        checked={on}
        onChange={(event) => setOn(event.target.checked)}
      />
      {on && (
        <>
          <div className="grid grid-cols-2 gap-3">
            <Field label="From" name="from" type="time" required defaultValue={from} />
            <Field label="Until" name="to" type="time" required defaultValue={to} />
          </div>
          <Select label="Time zone" name="timeZone" defaultValue={timeZone}>
            {[...new Set([timeZone, here, ...Intl.supportedValuesOf("timeZone")])].map((zone) => (
              <option key={zone}>{zone}</option>
            ))}
          </Select>
        </>
      )}
    </>
  );
}

function PreferencesForm({ destination: { name, preferences }, path, projects, close }: Props & { close: () => void }) {
  const state = useWrite();
  async function save(field: (name: string) => string) {
    const chosen = {
      ...Object.fromEntries(SWITCHES.map(([key]) => [key, field(key) !== ""])),
      project: field("project") || null,
      quietHours: field("quiet") ? { from: field("from"), to: field("to"), timeZone: field("timeZone") } : null,
    };
    if ((await state.write("PATCH", path, { name: field("name"), preferences: chosen })).ok) close();
  }
  // A project that was deleted stays a choice, so that saving does not widen it to all.
  const choices = [...new Set([...projects, preferences.project ?? []].flat())];
  return (
    <Form submit="Save" state={state} onSubmit={save}>
      <Field label="Name" name="name" required maxLength={200} defaultValue={name} />
      {SWITCHES.map(([key, label, hint]) => (
        <Switch key={key} name={key} label={label} hint={hint} defaultChecked={preferences[key]} />
      ))}
      <QuietHoursFields hours={preferences.quietHours} />
      {(choices.length > 1 || preferences.project) && (
        <Select label="Project" name="project" defaultValue={preferences.project ?? ""}>
          <option value="">Every project</option>
          {choices.map((project) => (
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
