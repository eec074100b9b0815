import type { Browser } from "@playwright/test";
import { eventsOf } from "./support/events";
import { msOf } from "./support/figure";
import { startFleet } from "./support/fleet";
import { countingProxy } from "./support/proxy";
import { realText } from "./support/real-text";
import { onServer } from "./support/rig";
import { checkShown, openTab, withBrowser } from "./support/tabs";

const AGENTS = 20;

async function openPhone(browser: Browser, url: string, path: string) {
  const proxy = await countingProxy(url);
  browser.on("disconnected", proxy.close);
  return { tab: await openTab(browser, proxy.url.origin, path), bytes: proxy.bytesReceived };
}

/** What a phone receives once a screen has loaded, headers included, while 20 agents work. */
export const download = onServer((rig, { seconds }) =>
  withBrowser(async (browser) => {
    const fleet = await startFleet(rig, AGENTS);
    const [busyRun] = fleet.keys;
    await rig.send([
      ...eventsOf("ended", 0, 100, realText),
      { run: "ended", type: "run.finished", outcome: "succeeded" },
    ]);
    const pathOf = async (key?: string) => `/runs/${(await rig.agent(`runs?key=${key}`)).items[0].id}`;
    const busy = await openPhone(browser, rig.server.url, await pathOf(busyRun));
    const ended = await openPhone(browser, rig.server.url, await pathOf("ended"));
    const settings = await openPhone(browser, rig.server.url, "/settings");
    const screens = [
      { what: "A phone's download on a busy Run screen", phone: busy, under: 300 },
      { what: "On a finished run, where nothing changes", phone: ended, under: 20 },
      { what: "On Settings, where nothing changes", phone: settings, under: 20 },
    ];

    await fleet.work(seconds / 4);
    const before = screens.map(({ phone }) => phone.bytes());
    // A whole minute by default, so that rare refreshes are counted too.
    const minutes = (await msOf(() => fleet.work(seconds * 3))) / 60_000;
    const figures = screens.map(({ phone, ...figure }, n) => {
      const value = (phone.bytes() - (before[n] ?? 0)) / 1000 / minutes;
      return { ...figure, value, unit: "kB a minute" };
    });
    await rig.send([{ run: busyRun, type: "message", text: "The last step of all." }]);
    await checkShown([busy.tab], "The last step of all.");
    return figures;
  }),
);
