import { gzipSync } from "node:zlib";
import type { Browser } from "@playwright/test";
import { launchBrowser, openSignedIn, see, startDemo } from "../tests/support/browser";
import { median } from "./support/figure";
import { onServer } from "./support/rig";

export const PHONE_TARGETS = { scriptBytes: 190_000, contentMs: 1500 };

/** Lighthouse's mobile profile. */
const SLOW_4G = { offline: false, latency: 150, downloadThroughput: 1_600_000 / 8, uploadThroughput: 750_000 / 8 };
export const CPU_SLOWDOWN = 4;

export interface PhoneFigures {
  /** Every script that Now loads, each gzipped. */
  scriptBytes: number;
  /** The largest contentful paint. */
  contentMs: number;
  /** Until the scripts run and the screen says "Live". */
  liveMs: number;
}

/** Opens Now with nothing cached. */
export async function visitNow(
  browser: Browser,
  url: string,
  { throttled }: { throttled: boolean },
): Promise<PhoneFigures> {
  const { page } = await openSignedIn(browser, url);
  const scripts: Promise<Buffer>[] = [];
  page.on("response", (reply) => reply.request().resourceType() === "script" && scripts.push(reply.body()));
  if (throttled) {
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Network.enable");
    await devtools.send("Network.emulateNetworkConditions", SLOW_4G);
    await devtools.send("Emulation.setCPUThrottlingRate", { rate: CPU_SLOWDOWN });
  }
  await page.goto("/", { waitUntil: "commit" });
  const live = await page.waitForFunction(() => document.querySelector("[data-freshness]") && performance.now());
  await see(page.getByRole("article").first()).toBeVisible();
  const contentMs = await page.evaluate(
    () =>
      new Promise<number>((resolve) => {
        const paints = new PerformanceObserver((list) => resolve(list.getEntries().at(-1)?.startTime ?? Number.NaN));
        paints.observe({ type: "largest-contentful-paint", buffered: true });
      }),
  );
  const scriptBytes = (await Promise.all(scripts)).reduce((sum, script) => sum + gzipSync(script).length, 0);
  const liveMs = Number(await live.jsonValue());
  await page.context().close();
  return { scriptBytes, contentMs, liveMs };
}

/** The median of five first visits, with the demo's runs. */
export const phone = onServer(async ({ server }) => {
  const browser = await launchBrowser();
  let demo: Awaited<ReturnType<typeof startDemo>> | undefined;
  try {
    demo = await startDemo(server);
    // The server loads a page's code at its first visit.
    await visitNow(browser, server.url, { throttled: false });
    const all: PhoneFigures[] = [];
    while (all.length < 5) all.push(await visitNow(browser, server.url, { throttled: true }));
    const of = (figure: keyof PhoneFigures) => median(all.map((one) => one[figure]));
    const { scriptBytes, contentMs } = PHONE_TARGETS;
    return [
      { what: "Now's JavaScript, gzipped", value: of("scriptBytes") / 1000, unit: "kB", under: scriptBytes / 1000 },
      { what: "Its content shown on a slow phone", value: of("contentMs"), unit: "ms", under: contentMs },
      { what: "Its scripts running", value: of("liveMs"), unit: "ms" },
    ];
  } finally {
    await demo?.stop();
    await browser.close();
  }
});
