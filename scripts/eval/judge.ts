import { replay } from "@/lib/core/fold/replay";
import { okOf, type Run } from "./corpus";
import { firstAlarm, type Judged } from "./score";

/** Replays a run through the product's own fold. `says` is the finding that was open at the alarm. */
export function judge(run: Run): Judged & { says: string | null } {
  const events = run.steps.map((step) => ({
    ...step,
    type: "tool.finished" as const,
    input: step.input ?? undefined,
    output: step.output ?? undefined,
    error: undefined,
    ok: okOf(step),
  }));
  const said: (string | null)[] = [];
  replay(events, (state) => {
    const finding = state.open.find(({ level }) => level === "stuck");
    said.push(finding ? `${finding.reason}: ${finding.summary}` : null);
  });
  const alarmAt = firstAlarm(run, said.map(Boolean));
  return { run, alarmAt, says: alarmAt === null ? null : (said[alarmAt] ?? null) };
}
