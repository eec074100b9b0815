// The Now screen on a slow phone: `npm run build && npx tsx bench/phone.ts`.
import { gzipSync } from "node:zlib";
import type { Browser } from "@playwright/test";
import { launchBrowser, openSignedIn, see, startDemo } from "../tests/support/browser";
import { startServer } from "../tests/support/server";

export const PHONE_TARGETS = { scriptBytes: 190_000, contentMs: 1500 };

/** Lighthouse's mobile profile. */
const SLOW_4G = { offline: false, latency: 150, downloadThroughput: 1_600_000 / 8, uploadThroughput: 750_000 / 8 };
const CPU_SLOWDOWN = 4;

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

/** The median of `visits` first visits, with the demo's runs. With no `databaseUrl`, on the embedded database. */
export async function benchPhone(databaseUrl: string | null = null, visits = 5): Promise<PhoneFigures> {
  const [browser, server] = await Promise.all([launchBrowser(), startServer({ databaseUrl })]);
  let demo: Awaited<ReturnType<typeof startDemo>> | undefined;
  try {
    demo = await startDemo(server);
    // The server loads a page's code at its first visit.
    await visitNow(browser, server.url, { throttled: false });
    const all: PhoneFigures[] = [];
    while (all.length < visits) all.push(await visitNow(browser, server.url, { throttled: true }));
    const median = (of: keyof PhoneFigures) =>
      all.map((one) => one[of]).sort((a, b) => a - b)[visits >> 1] ?? Number.NaN;
    return { scriptBytes: median("scriptBytes"), contentMs: median("contentMs"), liveMs: median("liveMs") };
  } finally {
    await demo?.stop();
    await browser.close();
    await server.dispose();
  }
}

if (process.argv[1] === import.meta.filename) {
  const { scriptBytes, contentMs, liveMs } = await benchPhone();
  console.log(`Gzipped JavaScript: ${(scriptBytes / 1000).toFixed(1)} kB (target ${PHONE_TARGETS.scriptBytes / 1000})
Content shown:      ${contentMs.toFixed(0)} ms (target ${PHONE_TARGETS.contentMs})
Scripts running:    ${liveMs.toFixed(0)} ms`);
  process.exitCode = scriptBytes <= PHONE_TARGETS.scriptBytes && contentMs <= PHONE_TARGETS.contentMs ? 0 : 1;
}
