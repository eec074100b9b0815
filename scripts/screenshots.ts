// Regenerates docs/images from the demo: `npm run build && npx tsx scripts/screenshots.ts [FOLDER]`.
import path from "node:path";
import { DESKTOP, launchBrowser, openSignedIn, PHONE, see, startDemo } from "../tests/support/browser";
import { ROOT } from "../tests/support/process";
import { startServer } from "../tests/support/server";

const SHOTS = [
  { file: "now", screen: "now", device: PHONE, colorScheme: "light" },
  { file: "request", screen: "request", device: PHONE, colorScheme: "light" },
  { file: "run", screen: "run", device: PHONE, colorScheme: "dark" },
  { file: "now-desktop", screen: "now", device: DESKTOP, colorScheme: "light" },
  { file: "run-desktop", screen: "run", device: DESKTOP, colorScheme: "dark" },
] as const;

const folder = process.argv[2] ?? path.join(ROOT, "docs", "images");

const browser = await launchBrowser();
const server = await startServer();
let demo: Awaited<ReturnType<typeof startDemo>> | undefined;
try {
  demo = await startDemo(server);
  for (const { file, screen, device, colorScheme } of SHOTS) {
    const deviceScaleFactor = device === PHONE ? 2 : 1;
    const { page } = await openSignedIn(browser, server.url, { ...device, colorScheme, deviceScaleFactor });
    await page.goto(demo.paths[screen]);
    await see(page.getByText("Live", { exact: true })).toBeVisible();
    await see(page.locator("button:disabled")).toHaveCount(0);
    await page.screenshot({ path: path.join(folder, `${file}.png`), animations: "disabled" });
    await page.context().close();
  }
} finally {
  await demo?.stop();
  await browser.close();
  await server.dispose();
}
