import type { Browser } from "@playwright/test";
import { apiOf } from "../tests/support/api";
import { launchBrowser, openSignedIn, see } from "../tests/support/browser";
import { changeSetOf } from "../tests/support/snapshots";
import { CPU_SLOWDOWN } from "./phone";
import { type Figure, msOf, p95 } from "./support/figure";
import { onServer, type Rig } from "./support/rig";

const CHANGED_LINES = 20_000;
const SCROLL = { frames: 180, pixels: 50 };

/** Every other line is edited, so each has words to mark and a line of context. */
function patchOf(files: number): string {
  const source = (file: number, call: string) =>
    Array.from({ length: CHANGED_LINES / files }, (_, at) =>
      at % 2 ? `  const total${at} = ${call}(order.lines[${at}], rates.of(${file}));\n` : `  check(${at});\n`,
    ).join("");

  const hunks = (file: number) => {
    const [before, after] = [source(file, "sum").split(/(?<=\n)/), source(file, "roundedSum").split(/(?<=\n)/)];
    const lines = before.map((line, at) => (line === after[at] ? ` ${line}` : `-${line}+${after[at]}`));
    return `@@ -1,${before.length} +1,${before.length} @@\n${lines.join("")}`;
  };
  return Array.from(
    { length: files },
    (_, at) => `--- a/src/part-${at}.ts\n+++ b/src/part-${at}.ts\n${hunks(at)}`,
  ).join("");
}

async function measure({ server }: Rig, browser: Browser, files: number): Promise<Figure[]> {
  const [api, key] = [apiOf(server.url), `diff-${files}`];
  const { runs } = await api.send(key, { type: "snapshot", tree: "t1", ...(await changeSetOf(api, patchOf(files))) });
  const { page } = await openSignedIn(browser, server.url);
  const address = `/runs/${runs[0].id}?tab=changes`;
  const firstLine = page.locator("[data-line]").first();
  // The server loads a page's code at its first visit.
  await page.goto(address);
  await firstLine.waitFor();
  await page.goto("/settings");
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: CPU_SLOWDOWN });
  let downloads = 0;
  page.on("request", (request) => request.url().includes("/changes?") && downloads++);

  await page.goto(address, { waitUntil: "commit" });
  const shown = await page.waitForFunction(() => document.querySelector("[data-line]") && performance.now());
  const frames = await page.evaluate(async ({ frames, pixels }) => {
    const times: number[] = [];
    while (times.length <= frames) {
      times.push(await new Promise(requestAnimationFrame));
      scrollBy(0, pixels);
    }
    return times.slice(1).map((time, at) => time - (times[at] ?? 0));
  }, SCROLL);
  await firstLine.dispatchEvent("click");
  await page.locator("textarea:focus").waitFor();
  const comment = "Round once, on the total.";
  const typing = await msOf(() => page.keyboard.type(comment));
  await api.send(key, { type: "run.started", title: "Refreshed" });
  await see(page.locator("h1")).toContainText("Refreshed");
  const shownMs = Number(await shown.jsonValue());
  await page.context().close();
  return [
    {
      what: `20,000 changed lines in ${files === 1 ? "one file" : `${files} files`}: the first shown`,
      value: shownMs,
      unit: "ms",
    },
    { what: "… a frame while scrolling, p95", value: p95(frames), unit: "ms", under: 50 },
    { what: "… a key typed in a comment", value: typing / comment.length, unit: "ms", under: 100 },
    { what: "… downloads of the diff, with a live refresh", value: downloads, unit: "", under: 2 },
  ];
}

/** The Changes view on a slow phone. */
export const diff = onServer(async (rig) => {
  const browser = await launchBrowser();
  try {
    return [...(await measure(rig, browser, 500)), ...(await measure(rig, browser, 1))];
  } finally {
    await browser.close();
  }
});
