"use client";

import type { FormEvent } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Field, Select } from "@/components/ui/field";
import { ErrorText } from "@/components/ui/notice";
import { useHydrated } from "@/components/ui/use-hydrated";
import { useWrite } from "@/components/ui/use-write";

const AS_TYPED = { required: true, autoCapitalize: "none", autoCorrect: "off", spellCheck: false };

export function ScheduleForm({ projects }: { projects: string[] }) {
  const { write, busy, error } = useWrite();
  const zone = useHydrated() ? Intl.DateTimeFormat().resolvedOptions().timeZone : "UTC";

  async function save(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = event.currentTarget;
    const { minutes, ...fields } = Object.fromEntries(
      [...new FormData(form)].map(([key, value]) => [key, `${value}`.trim()]),
    );
    if ((await write("POST", "/api/v1/schedules", { ...fields, graceSeconds: Number(minutes) * 60 })).ok) form.reset();
  }

  return (
    <Card>
      <form onSubmit={save} className="space-y-3">
        <Select label="Project" name="project">
          {projects.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
        <Field {...AS_TYPED} label="Task" name="task" hint="The task that its runs report when they start." />
        <Field
          {...AS_TYPED}
          label="Cron schedule"
          name="cron"
          placeholder="0 3 * * *"
          className="font-mono"
          hint="Minute, hour, day, month and weekday, as in the job's own crontab."
        />
        <div className="grid grid-cols-[3fr_2fr] items-end gap-3">
          <Field {...AS_TYPED} key={zone} label="Its time zone" name="timeZone" defaultValue={zone} />
          <Field required label="Grace, minutes" name="minutes" type="number" min={1} max={1440} defaultValue={10} />
        </div>
        <ErrorText>{error}</ErrorText>
        <Button type="submit" variant="primary" className="w-full" busy={busy}>
          Expect this run
        </Button>
      </form>
    </Card>
  );
}
