import type { Figure } from "./support/figure";
import { type Fleet, startFleet } from "./support/fleet";
import { cpuDuring, onServer, type Rig } from "./support/rig";

async function cpuPerEvent(what: string, rig: Rig, fleet: Fleet, send: () => Promise<unknown>): Promise<Figure[]> {
  const sentBefore = fleet.sent();
  const { server, postgres } = await cpuDuring(rig, send);
  const events = fleet.sent() - sentBefore;
  const whole = { what: `CPU for one event a request, ${what}`, value: (server + postgres) / events, unit: "ms" };
  return rig.server.databaseUrl
    ? [whole, { what: "Of that, in Postgres", value: postgres / events, unit: "ms" }]
    : [whole];
}

/** The server and the database together. */
export const singleEvent = onServer(async (rig, { agents, seconds }) => {
  const fleet = await startFleet(rig, agents);
  await fleet.oneAtATime(seconds / 4);
  const figures = [
    ...(await cpuPerEvent("one at a time", rig, fleet, () => fleet.oneAtATime(seconds / 2))),
    ...(await cpuPerEvent(`from ${agents} agents`, rig, fleet, () => fleet.work(seconds / 2))),
  ];
  await fleet.checkStored();
  return figures;
});
