import { startFleet } from "./support/fleet";
import { cpuDuring, onServer } from "./support/rig";
import { checkShown, openTabsOnNow, withBrowser } from "./support/tabs";

const [AGENTS, TABS] = [20, 20];

/** What open tabs cost the server and the database together. */
export const openTabs = onServer(async (rig, { seconds }) => {
  const fleet = await startFleet(rig, AGENTS);
  async function shareOfACore(): Promise<number> {
    const { server, postgres, elapsedMs } = await cpuDuring(rig, () => fleet.work(seconds));
    return ((server + postgres) / elapsedMs) * 100;
  }

  await fleet.oneAtATime(seconds / 4);
  const watched = await withBrowser(async (browser) => {
    const tabs = await openTabsOnNow(browser, rig.server.url, TABS);
    await fleet.work(seconds / 4);
    const share = await shareOfACore();
    await rig.agent("requests", { run: "asking", kind: "approval", title: "Still watching?" });
    await checkShown(tabs, "Still watching?");
    return share;
  });
  // The refreshes that were under way when the tabs closed end meanwhile.
  await fleet.work(2);
  const alone = await shareOfACore();
  return [
    { what: `CPU with ${AGENTS} agents and no tab`, value: alone, unit: "% of a core" },
    { what: `With ${TABS} tabs on Now`, value: watched, unit: "% of a core" },
    { what: "The one over the other", value: watched / alone, unit: "×", under: 1.5 },
  ];
});
