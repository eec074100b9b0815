import { setTimeout as sleep } from "node:timers/promises";
import { isOutage } from "@/db/errors";
import { sweepRecoveryLinks } from "@/lib/access/sweep-recovery";
import { sweepBackupJobs } from "@/lib/backup/sweep";
import { sweepNotices } from "@/lib/notify/sweep";
import { sweepExpired } from "@/lib/requests/expire";
import { sweepRetention } from "@/lib/retention/sweep";
import { sweepDeadlines } from "@/lib/runs/sweep-deadlines";
import { sweepFolds } from "@/lib/runs/sweep-folds";
import { sweepSchedules } from "@/lib/schedules/sweep";
import { log } from "./log";

/** With no sweep for this long, the machine was asleep or the database away, and no run could be heard. */
const DOWNTIME_MS = 15_000;

function deadlinesWithGrace(): () => Promise<void> {
  let awakeSince = Date.now();
  let lastDone = Date.now();
  return async () => {
    if (Date.now() - lastDone > DOWNTIME_MS) awakeSince = Date.now();
    await sweepDeadlines(awakeSince);
    lastDone = Date.now();
  };
}

/** What the clock alone changes. Any server process may run each; they do not depend on one another. */
const SWEEPS: { name: string; everyMs: number; run: () => Promise<void> }[] = [
  { name: "expired requests", everyMs: 1000, run: sweepExpired },
  { name: "deadlines", everyMs: 1000, run: deadlinesWithGrace() },
  { name: "folds", everyMs: 1000, run: sweepFolds },
  { name: "recovery links", everyMs: 1000, run: sweepRecoveryLinks },
  { name: "backup jobs", everyMs: 1000, run: sweepBackupJobs },
  { name: "notifications", everyMs: 1000, run: sweepNotices },
  { name: "schedules", everyMs: 5000, run: sweepSchedules },
  { name: "retention", everyMs: 60_000, run: sweepRetention },
];

/** Gives a function that stops the sweeps and waits for those under way. */
export function startSweeps(): () => Promise<void> {
  const stopping = new AbortController();
  const loops = SWEEPS.map(async ({ name, everyMs, run }) => {
    let failing = false;
    while (!stopping.signal.aborted) {
      try {
        await run();
        failing = false;
      } catch (error) {
        // Once for each spell, not once a second.
        if (!failing) log[isOutage(error) ? "warn" : "error"]({ err: error, sweep: name }, "A sweep failed");
        failing = true;
      }
      await sleep(everyMs, undefined, { signal: stopping.signal }).catch(() => {});
    }
  });
  return async () => {
    stopping.abort();
    await Promise.all(loops);
  };
}
