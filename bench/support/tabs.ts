import type { Browser, Page } from "@playwright/test";
import { launchBrowser, openSignedIn, PHONE, see } from "../../tests/support/browser";

const GIVE_UP_MS = 30_000;

export async function withBrowser<T>(work: (browser: Browser) => Promise<T>): Promise<T> {
  const browser = await launchBrowser();
  try {
    return await work(browser);
  } finally {
    await browser.close();
  }
}

/** A visible page with connections of its own, as on another device. Animations would only take CPU from the server. */
export async function openTab(browser: Browser, url: string, path: string): Promise<Page> {
  const { page } = await openSignedIn(browser, url, { ...PHONE, reducedMotion: "reduce" });
  await page.goto(path);
  await see(page.locator("[data-freshness]").first()).toHaveText("Live");
  if (await page.evaluate(() => document.hidden)) throw new Error("The tab is hidden, so it would not follow changes.");
  return page;
}

export async function openTabsOnNow(browser: Browser, url: string, count: number): Promise<Page[]> {
  const tabs: Page[] = [];
  while (tabs.length < count) tabs.push(await openTab(browser, url, "/"));
  return tabs;
}

/** The time at which the page first holds `text`, or Infinity if it does not within 30 s. */
export const whenShown = (page: Page, text: string) =>
  page.evaluate(
    ({ text, giveUpMs }) =>
      new Promise<number>((resolve) => {
        if (document.body.textContent.includes(text)) return resolve(Date.now());
        const changes = new MutationObserver(() => {
          if (!document.body.textContent.includes(text)) return;
          changes.disconnect();
          resolve(Date.now());
        });
        changes.observe(document.body, { childList: true, characterData: true, subtree: true });
        setTimeout(() => {
          changes.disconnect();
          resolve(Number.POSITIVE_INFINITY);
        }, giveUpMs);
      }),
    { text, giveUpMs: GIVE_UP_MS },
  );

/** A tab that had stopped following changes would be cheap too. */
export async function checkShown(tabs: Page[], text: string): Promise<void> {
  const times = await Promise.all(tabs.map((tab) => whenShown(tab, text)));
  if (!times.every(Number.isFinite)) throw new Error(`A tab never showed "${text}".`);
}
