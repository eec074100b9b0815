import { setTimeout as sleep } from "node:timers/promises";
import { signIn } from "../tests/support/api";
import { withSql } from "../tests/support/postgres";
import { eventsOf } from "./support/events";
import { type Figure, msOf, p95 } from "./support/figure";
import { sendAll, succeed } from "./support/http";
import { onServer, type Rig } from "./support/rig";

const SAMPLES = 60;
const DAY_MS = 86_400_000;

/** Finished runs of 100 events, a hundred a day back from now. */
function* pastRuns(from: number, to: number) {
  for (let first = from; first < to; first += 10) {
    yield Array.from({ length: Math.min(10, to - first) }, (_, index) => {
      const [run, ago] = [`run-${first + index}`, ((first + index) / 100) * DAY_MS];
      const events = eventsOf(run, 0, 99).map((event, n) => ({ ...event, at: Date.now() - ago - (100 - n) * 1000 }));
      return [...events, { run, type: "run.finished", outcome: "succeeded", at: Date.now() - ago }];
    }).flat();
  }
}

/** What a busy day leaves on the Now screen. */
async function liveRuns(rig: Rig): Promise<void> {
  for (let n = 0; n < 20; n++) {
    const run = `live-${n}`;
    await rig.send([{ run, type: "run.started", quietSeconds: 86_400 }, ...eventsOf(run, 0, 100)]);
    if (n < 5) await rig.agent("requests", { run, kind: "approval", title: "Push?" });
  }
}

/** Lets the database do the upkeep that it would have done during the weeks that the data stands for. */
async function rest({ server }: Rig): Promise<void> {
  await (server.databaseUrl ? withSql(server.databaseUrl, (sql) => sql`vacuum analyze`) : sleep(45_000));
}

async function timeScreens(rig: Rig, runs: number): Promise<Map<string, number>> {
  const { cookie } = await signIn(rig.server.url);
  const [run] = (await rig.agent(`runs?key=run-${Math.floor(runs / 20)}`)).items;
  const paths = { Now: "/", Run: `/runs/${run.id}`, History: "/history", "Word search": "/history?q=billing" };
  const times = new Map<string, number>();
  for (const [name, path] of Object.entries(paths)) {
    const samples: number[] = [];
    for (let n = 0; n < SAMPLES + 10; n++) samples.push(await msOf(() => succeed(rig.server.url + path, { cookie })));
    times.set(name, p95(samples.slice(10)));
  }
  return times;
}

export const screens = onServer(async (rig, { runs }) => {
  await liveRuns(rig);
  await sendAll(pastRuns(0, Math.ceil(runs / 10)), rig.send);
  await rest(rig);
  const tenth = await timeScreens(rig, runs);
  await sendAll(pastRuns(Math.ceil(runs / 10), runs), rig.send);
  await rest(rig);
  const whole = [...(await timeScreens(rig, runs))].flatMap(([name, value]): Figure[] => {
    const what = `${name}, with ${(runs * 100).toLocaleString("en-US")} events in ${runs.toLocaleString("en-US")} runs, p95`;
    if (name === "Word search") return [{ what, value, unit: "ms", under: 500 }];
    return [
      { what, value, unit: "ms", under: 150 },
      { what: "Over the same with a tenth of the data", value: value / (tenth.get(name) ?? 0), unit: "×", under: 2 },
    ];
  });
  const { databaseUrl } = rig.server;
  if (!databaseUrl) return whole;
  const [size] = await withSql(databaseUrl, (sql) => sql`select pg_database_size(current_database())::float8 as bytes`);
  return [...whole, { what: "Disk for each event, with indexes", value: size?.bytes / (runs * 100), unit: "bytes" }];
});
