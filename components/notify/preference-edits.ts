import type { Destination, DestinationChange } from "@/lib/protocol/notify";

/** A destination as its form shows it. `here` is the time zone that new quiet hours start with. */
export function formValuesOf({ name, preferences }: Pick<Destination, "name" | "preferences">, here: string) {
  const { project, quietHours, review = true, ...switches } = preferences;
  const hours = quietHours ?? { from: "22:00", to: "07:00", timeZone: here };
  return { name, ...switches, review, project: project ?? "", quiet: quietHours !== null, ...hours };
}
type FormValues = ReturnType<typeof formValuesOf>;

/** Only what the person changed. Quiet hours that are switched on are sent whole. */
export function changeOf(values: FormValues, changes: Partial<FormValues>): DestinationChange {
  const { name, project, quiet, from, to, timeZone, ...switches } = changes;
  const preferences: DestinationChange["preferences"] = switches;
  if (project !== undefined) preferences.project = project || null;
  if (quiet === false) preferences.quietHours = null;
  else if (quiet) preferences.quietHours = { from: values.from, to: values.to, timeZone: values.timeZone };
  else if (values.quiet && (from ?? to ?? timeZone)) preferences.quietHours = { from, to, timeZone };
  return { name, preferences };
}
