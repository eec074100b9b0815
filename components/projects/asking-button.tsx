"use client";

import { DialogButton } from "@/components/ui/dialog-button";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Switch } from "@/components/ui/switch";
import { useEdits } from "@/components/ui/use-edits";
import { useWrite } from "@/components/ui/use-write";
import type { ProjectSummary } from "@/lib/protocol/access";
import type { Destination } from "@/lib/protocol/notify";
import { escalationMinutes, getsNoticesOf, MAX_ESCALATION_MINUTES, type SettingsChange } from "@/lib/protocol/projects";

interface Props {
  project: ProjectSummary;
  /** The ntfy, Slack and webhook destinations that would get its notices if it were not restricted. */
  destinations: Pick<Destination, "id" | "name" | "host">[];
}

function AskingForm({ project, destinations, close }: Props & { close: () => void }) {
  const state = useWrite();
  const time = useEdits({ escalateAfterMinutes: String(escalationMinutes(project) ?? "") });
  const shared = useEdits(Object.fromEntries(destinations.map(({ id }) => [id, getsNoticesOf(project, id)])));
  async function save() {
    const body: SettingsChange = {};
    const minutes = time.changes.escalateAfterMinutes;
    if (minutes !== undefined) body.escalateAfterMinutes = minutes === "" ? null : Number(minutes);
    if (Object.keys(shared.changes).length > 0)
      body.sharedDestinations = destinations.flatMap(({ id }) => (shared.values[id] ? id : []));
    if ((await state.write("PATCH", `/api/v1/projects/${project.name}/settings`, body)).ok) close();
  }
  return (
    <Form submit="Save" state={state} onSubmit={save}>
      <p className="text-sm">
        A request goes first to its approvers or its run's owner, and then to the rest who may decide, with a mention in
        Slack. Waiting never approves it.
      </p>
      <Field
        label="Minutes before the rest are asked"
        type="number"
        inputMode="decimal"
        min={0}
        max={MAX_ESCALATION_MINUTES}
        step="any"
        {...time.field("escalateAfterMinutes")}
        hint="Leave it empty for never."
      />
      {project.restricted &&
        destinations.map(({ id, name, host }) => (
          <Switch
            key={id}
            label={`Send its notices to ${name}`}
            hint={`Whoever reads it on ${host} sees them, member or not`}
            {...shared.toggle(id)}
          />
        ))}
    </Form>
  );
}

export function AskingButton(props: Props) {
  return (
    <DialogButton label="Who is asked" title={`Who is asked in “${props.project.name}”`}>
      {(close) => <AskingForm {...props} close={close} />}
    </DialogButton>
  );
}
