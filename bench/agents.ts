import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { p95 } from "./support/figure";
import { onSchedule, startFleet } from "./support/fleet";
import { cpuDuring, onServer, type Rig } from "./support/rig";
import { openTabsOnNow, whenShown, withBrowser } from "./support/tabs";
import { waitingAgent } from "./support/waiting-agent";

const TABS = 5;
const ASK_EVERY_MS = 4000;

/** An agent asks, the tabs show it, and a person decides. */
async function askAndDecide(rig: Rig, tabs: Page[]) {
  const title = `Push ${randomUUID().slice(0, 8)}?`;
  const askedAt = Date.now();
  const [decide, ...shownAt] = await Promise.all([
    waitingAgent(rig, title),
    ...tabs.map((tab) => whenShown(tab, title)),
  ]);
  // A person's tap falls at any moment between the refreshes that requests cause.
  await sleep(Math.random() * ASK_EVERY_MS);
  return { shown: shownAt.map((at) => at - askedAt), decided: (await decide()).sinceTap };
}

/** Many agents at work while people watch Now, and decide a request every 4 s. */
export const manyAgents = onServer((rig, { agents, seconds }) =>
  withBrowser(async (browser) => {
    const tabs = await openTabsOnNow(browser, rig.server.url, TABS);
    const fleet = await startFleet(rig, agents);
    await Promise.all([fleet.oneAtATime(seconds / 4), askAndDecide(rig, tabs)]);
    const { result, server, postgres, elapsedMs } = await cpuDuring(rig, () =>
      Promise.all([fleet.work(seconds), onSchedule(seconds, ASK_EVERY_MS, () => askAndDecide(rig, tabs))]),
    );
    const [events, requests] = result;
    await fleet.checkStored();
    return [
      { what: `An event, with ${agents} agents and ${TABS} tabs, p95`, value: p95(events), unit: "ms", under: 250 },
      { what: "Tap to agent, p95", value: p95(requests.map(({ decided }) => decided)), unit: "ms", under: 100 },
      {
        what: "A new request shown on Now, p95",
        value: p95(requests.flatMap(({ shown }) => shown)),
        unit: "ms",
        under: 1000,
      },
      {
        what: "CPU of the server and the database",
        value: ((server + postgres) / elapsedMs) * 100,
        unit: "% of a core",
      },
    ];
  }),
);
