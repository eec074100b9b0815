"use client";

import { Card } from "@/components/ui/card";
import { Field, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { useHydrated } from "@/components/ui/use-hydrated";
import { useWrite } from "@/components/ui/use-write";

const AS_TYPED = { required: true, autoCapitalize: "none", autoCorrect: "off", spellCheck: false };

export function ScheduleForm({ projects }: { projects: string[] }) {
  const state = useWrite();
  const zone = useHydrated() ? Intl.DateTimeFormat().resolvedOptions().timeZone : "UTC";

  async function save(field: (name: string) => string, form: HTMLFormElement) {
    const texts = Object.fromEntries(["project", "task", "cron", "timeZone"].map((name) => [name, field(name).trim()]));
    const body = { ...texts, graceSeconds: Number(field("graceMinutes")) * 60 };
    if ((await state.write("POST", "/api/v1/schedules", body)).ok) form.reset();
  }

  return (
    <Card>
      <Form submit="Expect this run" state={state} onSubmit={save}>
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
        <div className="grid grid-cols-[3fr_2fr] items-start gap-3">
          <Field {...AS_TYPED} key={zone} label="Its time zone" name="timeZone" defaultValue={zone} />
          <Field
            required
            label="Grace, minutes"
            name="graceMinutes"
            type="number"
            min={1}
            max={1440}
            defaultValue={10}
          />
        </div>
      </Form>
    </Card>
  );
}
