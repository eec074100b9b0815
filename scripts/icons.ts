// Draws public/icons from public/icon.svg: `npx tsx scripts/icons.ts`.
import fs from "node:fs";
import path from "node:path";
import { launchBrowser } from "../tests/support/browser";
import { ROOT } from "../tests/support/process";

const logo = fs.readFileSync(path.join(ROOT, "public", "icon.svg"), "utf8");

/** The system cuts its own shape out of these, so the colour reaches the edges. */
const toTheEdges = (scale: number) => `body { background: #1b1b19 } svg { scale: ${scale} }`;

const ICONS = [
  { file: "icon-192", size: 192, css: "" },
  { file: "icon-512", size: 512, css: "" },
  { file: "maskable-512", size: 512, css: toTheEdges(0.85) },
  { file: "apple-180", size: 180, css: toTheEdges(0.95) },
  // Android's status bar uses only the outline.
  {
    file: "badge-96",
    size: 96,
    css: "rect { fill: none } path { stroke: #fff } circle { fill: #fff } svg { scale: 1.45 }",
  },
];

const browser = await launchBrowser();
const page = await browser.newPage();
for (const { file, size, css } of ICONS) {
  await page.setViewportSize({ width: size, height: size });
  await page.setContent(`<style>body { margin: 0; overflow: hidden } svg { display: block } ${css}</style>${logo}`);
  await page.screenshot({ path: path.join(ROOT, "public", "icons", `${file}.png`), omitBackground: true });
}
await browser.close();
