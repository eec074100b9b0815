"use client";

import { useState } from "react";
import { Form } from "@/components/people/form";
import { LimitFields, typedLimits } from "@/components/run/limit-fields";
import { Card } from "@/components/ui/card";
import { StatusLabel } from "@/components/ui/status-label";
import { Switch } from "@/components/ui/switch";
import { useWrite } from "@/components/ui/use-write";
import type { ProjectSettings } from "@/lib/protocol/projects";

interface Props {
  project: string;
  settings: ProjectSettings;
  canChange: boolean;
}

export function LimitsForm({ project, settings, canChange }: Props) {
  const state = useWrite();
  const [saved, setSaved] = useState(false);
  async function save(field: (name: string) => string) {
    const limits = typedLimits(field);
    const body = { limits, pauseWhenStuck: Boolean(field("pauseWhenStuck")), keepGoing: Boolean(field("keepGoing")) };
    setSaved((await state.write("PATCH", `/api/v1/projects/${encodeURIComponent(project)}/settings`, body)).ok);
  }
  const fields = (
    <fieldset disabled={!canChange} onChange={() => setSaved(false)} className="grid min-w-0 gap-3">
      <Card className="grid gap-3">
        <LimitFields limits={settings.limits} />
        <p className="text-muted text-sm">
          For each run with its child runs, unless it has limits of its own. A cost or token limit cannot hold where the
          harness reports none.
        </p>
      </Card>
      <Card className="grid gap-4">
        <Switch
          name="pauseWhenStuck"
          label="Pause when stuck"
          hint="A run that goes in circles is paused, and you are asked whether it may go on."
          defaultChecked={settings.pauseWhenStuck}
        />
        <Switch
          name="keepGoing"
          label="Keep going"
          hint="An unattended agent that stops with no reason is sent back to work. If it goes in circles, you are asked instead."
          defaultChecked={settings.keepGoing}
        />
      </Card>
    </fieldset>
  );
  if (!canChange) return fields;
  return (
    <>
      <Form submit="Save" state={state} onSubmit={save}>
        {fields}
      </Form>
      <p role="status" className="min-h-6 text-center">
        {saved && <StatusLabel tone="good">Saved. It holds for runs under way, too.</StatusLabel>}
      </p>
    </>
  );
}
