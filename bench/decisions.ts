import { setTimeout as sleep } from "node:timers/promises";
import { withSql } from "../tests/support/postgres";
import { eventOf, sourceText } from "./support/events";
import { type Figure, p95 } from "./support/figure";
import { duringFlood } from "./support/flood";
import { sendAll } from "./support/http";
import { onServer } from "./support/rig";
import { waitingAgent } from "./support/waiting-agent";

const WAITING = 1000;

type Decide = Awaited<ReturnType<typeof waitingAgent>>;

/** Decides one after another, ten a second at most. */
async function decideWhile(waiting: Decide[], goesOn: (done: number) => boolean) {
  const times: Awaited<ReturnType<Decide>>[] = [];
  while (goesOn(times.length)) {
    const decide = waiting.pop();
    if (!decide) break;
    times.push((await Promise.all([decide(), sleep(100)]))[0]);
  }
  return { sinceCommit: p95(times.map((one) => one.sinceCommit)), sinceTap: p95(times.map((one) => one.sinceTap)) };
}

/** 10,000 events in just under 32 MiB. */
function maximalBody(): Buffer {
  const events = Array.from({ length: 10_000 }, (_, n) => ({
    ...eventOf("maximal", n * 10 + 1),
    output: sourceText(n, 3050),
  }));
  return Buffer.from(JSON.stringify(events));
}

async function connectionsHeld(databaseUrl: string | null): Promise<Figure[]> {
  if (!databaseUrl) return [];
  const busy = await withSql(
    databaseUrl,
    (sql) => sql`
      select from pg_stat_activity
      where datname = current_database() and application_name = 'loopwatch' and xact_start < now() - interval '1 s'`,
  );
  return [{ what: "Database connections that they hold", value: busy.length, unit: "", under: 1 }];
}

export const decisions = onServer(async (rig) => {
  const waiting: Decide[] = [];
  await sendAll(Array.from({ length: WAITING + 200 }), async () => waiting.push(await waitingAgent(rig)));
  await sleep(5000);
  const held = await connectionsHeld(rig.server.databaseUrl);
  const quiet = await decideWhile(waiting, (done) => done < 200);
  const flooded = await duringFlood(rig, () => decideWhile(waiting, (done) => done < 100));

  let isStored = false;
  const storing = rig.send(maximalBody()).finally(() => {
    isStored = true;
  });
  const [maximal] = await Promise.all([decideWhile(waiting, () => !isStored), storing]);
  return [
    { what: "Decision to agent, with 1,000 waiting, p95", value: quiet.sinceCommit, unit: "ms", under: 25 },
    ...held,
    { what: "Tap to agent during a flood of events, p95", value: flooded.sinceTap, unit: "ms", under: 500 },
    { what: "Tap to agent during a request of 32 MiB, p95", value: maximal.sinceTap, unit: "ms", under: 1000 },
  ];
});
