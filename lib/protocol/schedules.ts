import { z } from "zod";
import { name, timestamp } from "./fields";

export const scheduleInput = z.strictObject({
  project: name,
  /** The `task` that the expected runs give in `run.started`. */
  task: name,
  /** Five fields, or a word such as `@daily`. */
  cron: z.string().trim().min(1).max(200),
  timeZone: name.default("UTC"),
  /** How late a start may be. */
  graceSeconds: z.number().int().min(1).max(86_400).default(600),
});
export type ScheduleInput = z.infer<typeof scheduleInput>;

export const schedule = z.object({
  ...scheduleInput.shape,
  id: z.string(),
  /** The next start that has not been judged yet. */
  dueAt: timestamp,
  /** The latest start that a run met. */
  lastMetAt: timestamp.nullable(),
});
export type Schedule = z.infer<typeof schedule>;

/** A scheduled start that was missed or doubled. While it goes on happening it stays one lapse. */
export const lapse = z.object({
  id: z.string(),
  scheduleId: z.string(),
  project: z.string(),
  task: z.string(),
  kind: z.enum(["missed", "doubled"]),
  summary: z.string(),
  /** When the first such start was due. */
  dueAt: timestamp,
  count: z.number(),
  /** The runs of the latest doubled start. */
  runIds: z.array(z.string()),
  /** Neither cleared by a good start nor dismissed. */
  open: z.boolean(),
});
export type Lapse = z.infer<typeof lapse>;
