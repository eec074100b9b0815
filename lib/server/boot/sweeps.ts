import { setTimeout as sleep } from "node:timers/promises";
import { type SQL, sql } from "drizzle-orm";
import { isOutage } from "@/db/errors";
import { rowsOf } from "@/db/sql";
import { sweepRecoveryLinks } from "@/lib/server/access/sweep-recovery";
import { sweepUnusedAttachments } from "@/lib/server/attachments/uses";
import { sweepBackupJobs } from "@/lib/server/backup/sweep";
import { anyBudget, sweepBudgets } from "@/lib/server/budgets/sweep";
import type { ServerContext } from "@/lib/server/context/context";
import { anyDemoLease, sweepDemo } from "@/lib/server/demo/play";
import { sweepKeyedWrites } from "@/lib/server/http/keyed-writes";
import { anyDateAhead, sweepClockSetBack } from "@/lib/server/notify/clock-step";
import { anyToSend, pruneOldNotices, sweepNotices } from "@/lib/server/notify/sweep";
import { answerPhoneCommand, sweepPhone } from "@/lib/server/phone/sweep";
import { anyPending, sweepEscalations } from "@/lib/server/requests/escalate";
import { anyExpired, sweepExpired } from "@/lib/server/requests/expire";
import { sweepRetention } from "@/lib/server/retention/sweep";
import { anyDeadlinePassed, sweepDeadlines } from "@/lib/server/runs/log/sweep-deadlines";
import { anyLeftToFold, sweepFolds } from "@/lib/server/runs/log/sweep-folds";
import { noteAwake } from "@/lib/server/runs/log/uptime";
import { anySchedule, sweepSchedules } from "@/lib/server/schedules/sweep";
import { addressHasChanged } from "@/lib/server/settings/public-url";

const TICK_MS = 1000;
/** The question of what is due reads many tables, and one that is locked must not hold up every sweep. */
const ASK_MS = 500;

interface Sweep {
  name: string;
  everyMs: number;
  /** Holds at least whenever `run` has work in the database. Its text must be the same each time. */
  when?(ctx: ServerContext): SQL;
  run(ctx: ServerContext): Promise<void>;
  /** The part of `run` that is needed even so. */
  otherwise?(ctx: ServerContext): unknown;
}

/** What the clock alone changes. Any server process may run each; they do not depend on one another. */
const SWEEPS: Sweep[] = [
  { name: "expired requests", everyMs: 1000, when: anyExpired, run: sweepExpired },
  { name: "escalations", everyMs: 2000, when: anyPending, run: sweepEscalations },
  { name: "deadlines", everyMs: 1000, when: anyDeadlinePassed, run: sweepDeadlines, otherwise: noteAwake },
  { name: "budgets", everyMs: 1000, when: anyBudget, run: sweepBudgets },
  { name: "folds", everyMs: 1000, when: anyLeftToFold, run: sweepFolds },
  { name: "recovery links", everyMs: 1000, run: sweepRecoveryLinks },
  { name: "phone", everyMs: 1000, when: addressHasChanged, run: sweepPhone, otherwise: answerPhoneCommand },
  { name: "backup jobs", everyMs: 1000, run: sweepBackupJobs },
  { name: "clock set back", everyMs: 3000, when: anyDateAhead, run: sweepClockSetBack },
  { name: "demo", everyMs: 3000, when: anyDemoLease, run: sweepDemo },
  { name: "notifications", everyMs: 1000, when: anyToSend, run: sweepNotices, otherwise: pruneOldNotices },
  { name: "schedules", everyMs: 5000, when: anySchedule, run: sweepSchedules },
  { name: "retention", everyMs: 60_000, run: sweepRetention },
  { name: "keyed writes", everyMs: 600_000, run: sweepKeyedWrites },
  { name: "unused attachments", everyMs: 600_000, run: sweepUnusedAttachments },
];

/** The sweeps that have no work. One statement asks for all, since a statement each is most of what an idle server costs. */
async function idleSweeps(ctx: ServerContext): Promise<Set<Sweep>> {
  const conditions = SWEEPS.map(({ when }) => when?.(ctx) ?? sql`true`);
  const query = sql`select json_build_array(${sql.join(conditions, sql`, `)}) as due`;
  // The ingest pool keeps its plans, and planning this takes far longer than running it.
  const [row] = await rowsOf<{ due: boolean[] }>(ctx.database.pools.ingest, query);
  return new Set(SWEEPS.filter((_, index) => row?.due[index] === false));
}

/** For tests, which set the clock and then call this in place of waiting. */
export async function sweepOnce(ctx: ServerContext): Promise<void> {
  let idle: Set<Sweep> | null = null;
  for (const sweep of SWEEPS) {
    if (sweep.when) idle ??= await idleSweeps(ctx).catch(() => new Set<Sweep>());
    if (idle?.has(sweep)) await sweep.otherwise?.(ctx);
    else await sweep.run(ctx);
    // It may have made work for a later one.
    if (sweep.when && !idle?.has(sweep)) idle = null;
  }
}

/** Gives a function that stops the sweeps and waits for those under way. */
export function startSweeps(ctx: ServerContext): () => Promise<void> {
  const stopping = new AbortController();
  const pause = (ms: number) => sleep(ms, undefined, { signal: stopping.signal }).catch(() => {});
  const underWay = new Map<Sweep, Promise<void>>();
  const failing = new Set<Sweep>();
  let asking: Promise<Set<Sweep> | undefined> | undefined;

  /** Undefined if the answer fails or is late. Every sweep then looks for itself, and reports its own failure. */
  function ask() {
    if (asking) return undefined;
    asking = idleSweeps(ctx)
      .catch(() => undefined)
      .finally(() => {
        asking = undefined;
      });
    return Promise.race([asking, sleep(ASK_MS, undefined)]);
  }

  async function attempt(sweep: Sweep, isIdle: boolean): Promise<void> {
    try {
      await (isIdle ? sweep.otherwise?.(ctx) : sweep.run(ctx));
      failing.delete(sweep);
    } catch (err) {
      // Logged when it begins to fail, and not again each second.
      if (!failing.has(sweep)) ctx.log[isOutage(err) ? "warn" : "error"]({ err, sweep: sweep.name }, "A sweep failed");
      failing.add(sweep);
    }
  }

  async function keepSweeping(): Promise<void> {
    for (let tick = 0; !stopping.signal.aborted; tick++) {
      const idle = await ask();
      if (stopping.signal.aborted) return;
      for (const sweep of SWEEPS) {
        if (underWay.has(sweep) || (tick * TICK_MS) % sweep.everyMs !== 0) continue;
        const done = attempt(sweep, idle?.has(sweep) ?? false).finally(() => underWay.delete(sweep));
        underWay.set(sweep, done);
      }
      await pause(TICK_MS);
    }
  }

  const loop = keepSweeping();
  return async () => {
    stopping.abort();
    await Promise.all([loop, asking, ...underWay.values()]);
  };
}
