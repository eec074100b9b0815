import { gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import {
  axeViolations,
  DESKTOP,
  launchBrowser,
  openSignedIn,
  PHONE,
  see,
  sidewaysScroll,
  startDemo,
} from "../support/browser";
import { startOwnServer } from "../support/shared";

const [browser, server] = await Promise.all([launchBrowser(), startOwnServer()]);
const demo = await startDemo(server);
afterAll(async () => {
  await demo.stop();
  await browser.close();
  await server.dispose();
});

test.each(["light", "dark"] as const)("every screen fits, passes axe and logs no error in %s", async (colorScheme) => {
  const { page, errors } = await openSignedIn(browser, server.url, { ...PHONE, colorScheme });
  for (const path of Object.values(demo.paths)) {
    await page.goto(path);
    await see(page.locator("button:disabled", { hasNotText: "Send answer" })).toHaveCount(0);
    for (const width of [1360, 390, 320]) {
      await page.setViewportSize({ width, height: 844 });
      expect.soft(await sidewaysScroll(page), `${path} at ${width}`).toBe(0);
    }
    // Tall, so that no bar covers what axe measures.
    await page.setViewportSize({ width: 390, height: 3000 });
    expect.soft(await axeViolations(page), path).toEqual([]);
  }
  expect(errors).toEqual([]);
  await page.close();
});

test("Now loads at most 190 kB of gzipped JavaScript", async ({ annotate }) => {
  const { page } = await openSignedIn(browser, server.url);
  const scripts: Promise<Buffer>[] = [];
  page.on("response", (reply) => reply.request().resourceType() === "script" && scripts.push(reply.body()));
  await page.goto("/");
  await see(page.getByText("Live", { exact: true })).toBeVisible();
  const bytes = (await Promise.all(scripts)).reduce((sum, script) => sum + gzipSync(script).length, 0);
  await annotate(`${bytes} bytes`);
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThanOrEqual(190_000);
  await page.close();
});

test("the keyboard opens a request and reaches Approve without pressing it", async () => {
  const { page } = await openSignedIn(browser, server.url, DESKTOP);
  await page.goto("/");
  await see(page.getByText("Live", { exact: true })).toBeVisible();
  await page.keyboard.press("j");
  await page.keyboard.press("Enter");
  await see(page).toHaveURL(/\/requests\//);
  await page.goto(demo.paths.request);
  await see(page.getByRole("button", { name: "Approve" })).toBeEnabled();
  await page.keyboard.press("a");
  await see(page.getByRole("button", { name: "Approve" })).toBeFocused();
  await see(page.locator("header")).toContainText("Waiting");
});
