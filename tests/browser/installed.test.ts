import { afterAll, expect, test } from "vitest";
import { apiOf } from "../support/api";
import { axeViolations, launchBrowser, openSignedIn, see } from "../support/browser";
import { until } from "../support/process";
import { startOwnServer } from "../support/shared";

const [browser, server] = await Promise.all([launchBrowser(), startOwnServer()]);
const api = apiOf(server.url);
const { page } = await openSignedIn(browser, server.url);
afterAll(async () => {
  await browser.close();
  await server.dispose();
});

const keptCopy = () => page.evaluate(async () => (await caches.match("/last-known"))?.text());

test("the manifest is standalone, and each icon has the size that it gives", async () => {
  await page.goto("/");
  const address = await page.locator("link[rel=manifest]").getAttribute("href");
  const { display, icons } = await (await fetch(server.url + address)).json();
  expect([display, icons.length]).toEqual(["standalone", 3]);
  for (const { src, sizes } of icons) {
    const png = Buffer.from(await (await fetch(server.url + src)).arrayBuffer());
    expect(`${png.readUInt32BE(16)}x${png.readUInt32BE(20)}`).toBe(sizes);
  }
});

test("the badge counts what waits, and coming back from the background refreshes", async () => {
  await page.goto("/");
  await see(page.getByText("Live", { exact: true })).toBeVisible();
  const hide = (hidden: boolean) =>
    page.evaluate((value) => {
      navigator.setAppBadge = async (count) => document.body.setAttribute("data-badge", `${count}`);
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);
  await hide(true);
  await api.ask("first", { title: "Deploy the shop?" });
  await hide(false);
  await see(page.getByRole("article", { name: "Deploy the shop?" })).toBeVisible();
  await see(page.locator("body")).toHaveAttribute("data-badge", "1");
});

test("with the server gone, the last known Now screen shows its age, decides nothing, and gives way", async () => {
  await page.goto("/");
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await api.ask("second", { title: "Arrived after the page loaded" });
  await until(async () => (await keptCopy())?.includes("Arrived after"), "the copy");
  await server.stop();
  await page.reload();
  await see(page.getByRole("status").first()).toContainText(/Offline · updated .+ ago/);
  const approve = page.getByRole("article", { name: "Arrived after" }).getByRole("button", { name: "Approve" });
  await see(approve).toBeDisabled();
  await see(approve).toHaveCSS("min-height", "44px");
  expect(await axeViolations(page)).toEqual([]);
  await server.start();
  await see(approve).toBeEnabled();
});

test("signing out clears the copy", async () => {
  await page.goto("/settings");
  expect(await keptCopy()).toContain("Arrived after");
  await see(page.getByText("Live", { exact: true })).toBeVisible();
  await page.getByRole("button", { name: "Sign out" }).tap();
  await see(page).toHaveURL("/sign-in");
  expect(await keptCopy()).toBeUndefined();
  await server.stop();
  await page.goto("/");
  await see(page.getByRole("heading")).toHaveText("Loopwatch cannot be reached");
});
