import { Cron } from "croner";
import type { ScheduleInput } from "@/lib/protocol/schedules";
import type { FieldError } from "@/lib/values/field-error";

type Timing = Pick<ScheduleInput, "cron" | "timeZone" | "graceSeconds">;

/** The scheduler's clock may run ahead of ours. */
const EARLY_MS = 300_000;

/** An expected start. A run that starts from `opensAt` up to `judgeAt` meets it. */
export interface Slot {
  dueAt: Date;
  opensAt: Date;
  judgeAt: Date;
}

function cronOf({ cron, timeZone }: Timing): Cron {
  const [, , dayOfMonth, , dayOfWeek] = cron.trim().split(/\s+/);
  // Vixie cron takes either day field only if neither begins with a star, even one with a step.
  const domAndDow = [dayOfMonth, dayOfWeek].some((field) => field?.startsWith("*"));
  // `sloppyRanges` allows 0/15, as Kubernetes and GitHub Actions do.
  return new Cron(cron, { timezone: timeZone, mode: "5-part", sloppyRanges: true, domAndDow });
}

const earlyMs = (gapMs: number) => Math.min(EARLY_MS, gapMs / 4);

/** The first start after a moment. Its window never overlaps a neighbour's, so one run meets one start. */
export function slotAfter(timing: Timing, after: Date): Slot {
  const cron = cronOf(timing);
  // Schedulers disagree on a time that the clock skips for summer: some start late, and some not at all.
  const upcoming = cron.nextRuns(3, after);
  const [dueAt, next] = upcoming[0] && cron.match(upcoming[0]) ? upcoming : upcoming.slice(1);
  if (!dueAt || !next) throw new RangeError("it does not recur");
  const due = dueAt.getTime();
  const [previous] = cron.previousRuns(1, dueAt);
  const opens = due - earlyMs(previous && previous < dueAt ? due - previous.getTime() : Infinity);
  const nextOpens = next.getTime() - earlyMs(next.getTime() - due);
  return { dueAt, opensAt: new Date(opens), judgeAt: new Date(Math.min(due + timing.graceSeconds * 1000, nextOpens)) };
}

export const slotAt = (timing: Timing, dueAt: Date) => slotAfter(timing, new Date(dueAt.getTime() - 1000));

/** Why this cannot be a schedule, or null if it can. */
export function timingFault(timing: Timing, now: Date): FieldError | null {
  try {
    new Intl.DateTimeFormat("en", { timeZone: timing.timeZone });
  } catch {
    const message = `"${timing.timeZone}" is not a time zone. Give one such as Europe/Berlin or UTC.`;
    return { field: "timeZone", code: "invalid", message };
  }
  try {
    slotAfter(timing, now);
    return null;
  } catch (error) {
    const why = (error instanceof Error ? error.message : String(error)).replace(/^Cron\w+: /, "").replace(/\.$/, "");
    const message = `"${timing.cron}" is not a schedule: ${why}. Give five cron fields, such as 0 3 * * *.`;
    return { field: "cron", code: "invalid", message };
  }
}
