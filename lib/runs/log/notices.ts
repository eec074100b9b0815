import type { outbox } from "@/db/schema/outbox";
import { isLive } from "@/lib/diagnosis/activity";
import type { RunSummary } from "@/lib/diagnosis/summary";
import type { LockedRun } from "./lock";
import type { Published } from "./store";

type Notice = typeof outbox.$inferInsert;

export const newAlarms = (run: LockedRun, summary: RunSummary | null) =>
  (summary?.alarms ?? []).filter((alarm) => !run.summary?.alarms.includes(alarm));

/** What is news in a run's summary, against the one that people could see before. */
export function noticesOf({ run, state, summary }: Published): Notice[] {
  if (!summary || state.sources.every((source) => source === "import")) return [];
  const notices = newAlarms(run, summary)
    // A live run that reaches a limit asks a person, and that request is the notice.
    .filter((alarm) => !(alarm.startsWith("over_limit ") && isLive(state)))
    .map((alarm): Notice => {
      const hostWide = alarm.startsWith("silent ") && summary.host;
      return { runId: run.id, kind: "stuck", subject: alarm, group: hostWide ? `silent on ${summary.host}` : null };
    });
  const finished = summary.outcome && !run.summary?.outcome;
  return finished ? [...notices, { runId: run.id, kind: "finished", subject: summary.outcome ?? "" }] : notices;
}
