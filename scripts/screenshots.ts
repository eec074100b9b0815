// Regenerates docs/images from the demo: `npm run build && npx tsx scripts/screenshots.ts [FOLDER]`.
import fs from "node:fs";
import path from "node:path";
import { apiOf } from "../tests/support/api";
import { DESKTOP, launchBrowser, openSignedIn, PHONE, see, startDemo } from "../tests/support/browser";
import { ROOT } from "../tests/support/process";
import { startServer } from "../tests/support/server";

const SHOTS = [
  { file: "request", screen: "request", device: PHONE, colorScheme: "light" },
  { file: "review", screen: "review", device: PHONE, colorScheme: "light" },
  { file: "changes", screen: "changes", device: PHONE, colorScheme: "light" },
  { file: "now", screen: "now", device: PHONE, colorScheme: "light" },
  { file: "now-desktop", screen: "now", device: DESKTOP, colorScheme: "light" },
  { file: "run-desktop", screen: "run", device: DESKTOP, colorScheme: "dark" },
] as const;

const HERO = ["now", "review", "changes"];
/** Deleted before Now is shot, so that the work to review is in sight too. */
const DELETED = ["rate-limit", "remember-me", "upgrade-images", "api-client"];

/** With no background of its own, so that it suits a light page and a dark one. */
const HERO_CSS = `body { display: flex; gap: 28px; width: max-content; margin: 0; padding: 4px }
img { width: 390px; border: 8px solid #2c2c29; border-radius: 36px; outline: 1px solid #77766f }`;

const folder = process.argv[2] ?? path.join(ROOT, "docs", "images");

const browser = await launchBrowser();
const server = await startServer();
let demo: Awaited<ReturnType<typeof startDemo>> | undefined;
try {
  demo = await startDemo(server);
  // Deleting a run that waits would end the whole demo.
  await demo.stop();
  const api = apiOf(server.url);
  await api.agent.post("host", { name: "laptop", away: true });
  const images = new Map<string, Buffer>();
  for (const { file, screen, device, colorScheme } of SHOTS) {
    const deviceScaleFactor = device === PHONE ? 2 : 1;
    const { page } = await openSignedIn(browser, server.url, { ...device, colorScheme, deviceScaleFactor });
    await page.goto(demo.paths[screen]);
    if (screen === "now") {
      for (const key of DELETED) {
        for (const { id } of (await api.owner.get(`runs?key=${key}`)).body.items) await api.owner.delete(`runs/${id}`);
      }
      await see(page.getByRole("article", { name: /\?$/ })).toHaveCount(1, { timeout: 60_000 });
      await page.getByRole("button", { name: "Got it" }).click();
      await page.mouse.move(0, 0);
    }
    await see(page.getByText("Live", { exact: true })).toBeVisible();
    await see(page.locator("fieldset:disabled, [aria-busy=true]")).toHaveCount(0);
    images.set(file, await page.screenshot({ animations: "disabled" }));
    await page.context().close();
  }
  for (const [file, image] of images) if (file !== "review") fs.writeFileSync(path.join(folder, `${file}.png`), image);
  const phones = HERO.map((file) => `<img src="data:image/png;base64,${images.get(file)?.toString("base64")}">`);
  const hero = await browser.newPage({ ...DESKTOP, deviceScaleFactor: 1.5 });
  await hero.setContent(`<!doctype html><style>${HERO_CSS}</style>${phones.join("")}`);
  await hero.locator("body").screenshot({ path: path.join(folder, "hero.png"), omitBackground: true });
} finally {
  await demo?.stop();
  await browser.close();
  await server.dispose();
}
