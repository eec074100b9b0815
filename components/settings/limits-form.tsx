"use client";

import { useState } from "react";
import { LimitFields, limitChangesOf, typedLimits } from "@/components/run/limit-fields";
import { Card } from "@/components/ui/card";
import { Form } from "@/components/ui/form";
import { StatusLabel } from "@/components/ui/status-label";
import { Switch } from "@/components/ui/switch";
import { useEdits } from "@/components/ui/use-edits";
import { useHydrated } from "@/components/ui/use-hydrated";
import { useWrite } from "@/components/ui/use-write";
import type { BudgetToday } from "@/lib/present/cost";
import type { ProjectSettings, SettingsChange } from "@/lib/protocol/projects";
import { BudgetFields } from "./budget-fields";

interface Props {
  project: string;
  settings: ProjectSettings;
  today: BudgetToday | null;
  canChange: boolean;
}

export function LimitsForm({ project, settings, today, canChange }: Props) {
  const state = useWrite();
  // What is typed before the page's scripts run would not count as an edit.
  const hydrated = useHydrated();
  const [saved, setSaved] = useState(false);
  const { limits, pauseWhenStuck, keepGoing, budgetUsdPerDay } = settings;
  // A budget that is new begins its day where the person who sets it is.
  const ownZone = hydrated && !budgetUsdPerDay ? Intl.DateTimeFormat().resolvedOptions().timeZone : "UTC";
  const budget = { budgetUsdPerDay: String(budgetUsdPerDay ?? ""), budgetTimeZone: settings.budgetTimeZone ?? ownZone };
  const { field, toggle, values, changes, markSaved } = useEdits({
    ...typedLimits(limits),
    ...budget,
    pauseWhenStuck,
    keepGoing,
  });
  async function save() {
    const body: SettingsChange = {
      limitChanges: limitChangesOf(changes),
      pauseWhenStuck: changes.pauseWhenStuck,
      keepGoing: changes.keepGoing,
      budgetUsdPerDay: changes.budgetUsdPerDay === undefined ? undefined : Number(changes.budgetUsdPerDay) || null,
      budgetTimeZone:
        changes.budgetUsdPerDay && !settings.budgetTimeZone ? values.budgetTimeZone : changes.budgetTimeZone,
    };
    const { ok } = await state.write("PATCH", `/api/v1/projects/${encodeURIComponent(project)}/settings`, body);
    if (ok) markSaved();
    setSaved(ok);
  }
  const fields = (
    <fieldset
      disabled={!canChange || !hydrated}
      onChange={() => setSaved(false)}
      className={`grid min-w-0 gap-3 ${canChange ? "" : "[&_input]:border-line [&_input]:bg-transparent"}`}
    >
      <Card className="grid gap-3">
        <LimitFields field={field} />
        <p className="text-muted text-sm">
          For each run with its child runs. A limit that is set on a run replaces the same one here. Where no cost is
          reported, the cost limit goes by an estimate from tokens.
        </p>
      </Card>
      <BudgetFields amount={field("budgetUsdPerDay")} timeZone={field("budgetTimeZone")} today={today} />
      <Card className="grid gap-4">
        <Switch
          {...toggle("pauseWhenStuck")}
          label="Pause when stuck"
          hint="A run that goes in circles is paused, and you are asked whether it may go on."
        />
        <Switch
          {...toggle("keepGoing")}
          label="Keep going"
          hint="An unattended agent that stops with no reason is sent back to work. If it goes in circles, you are asked instead."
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
