import fs from "node:fs";
import path from "node:path";
import type { Page } from "@playwright/test";
import { afterAll, expect, test } from "vitest";
import { PHONE_TARGETS, visitNow } from "../../bench/phone";
import { apiOf, signIn } from "../support/api";
import {
  axeViolations,
  DESKTOP,
  launchBrowser,
  openPage,
  openSignedIn,
  see,
  sidewaysScroll,
  startDemo,
} from "../support/browser";
import { browserFor } from "../support/people";
import { ROOT } from "../support/process";
import { startOwnServer } from "../support/shared";

const [browser, server] = await Promise.all([launchBrowser(), startOwnServer()]);
const demo = await startDemo(server);
afterAll(async () => {
  await demo.stop();
  await browser.close();
  await server.dispose();
});

const api = apiOf(server.url);
const LONG = `${"長い題名".repeat(20)} ${"unbroken".repeat(12)}`;
await api.agent.post("host", { name: LONG });
await api.owner.post("projects", { name: "project-".repeat(7).concat("x") });
await api.send("long", { type: "run.started", title: LONG, goal: LONG, host: LONG, repo: LONG, branch: LONG });
const long = await api.ask("long", { title: LONG, action: { tool: "Bash", input: { command: LONG } }, commit: LONG });
const nodes = ["plan", "write", "test"];
const graph = await api.send(
  "graph",
  { type: "run.started", graph: { nodes } },
  ...nodes.map((node) => ({ type: "node.started", node })),
);
const invitation = await api.owner.post("invitations", { email: "new@example.com", role: "viewer" });
const pairing = await browserFor(server.url, (await signIn(server.url)).cookie).post("devices/pairings");

/** Pages are found in app/. One with a parameter needs its examples here, and fails without. */
const EXAMPLES: Record<string, string[]> = {
  "/requests/[id]": [demo.paths.request, demo.paths.question, long.url],
  "/runs/[id]": [
    demo.paths.run,
    `${demo.paths.run}?tab=checks`,
    `${demo.paths.run}?tab=activity`,
    demo.paths.finished,
    demo.paths.review,
    demo.paths.changes,
    `/runs/${graph.runs[0].id}`,
    `/runs/${long.runId}`,
  ],
  "/invite/[link]": [invitation.body.url],
  "/pair/[link]": [pairing.body.url],
  "/setup/[link]": ["/setup/used-up"],
};

const routes = fs
  .readdirSync(path.join(ROOT, "app"), { recursive: true, encoding: "utf8" })
  .filter((file) => path.basename(file) === "page.tsx")
  .map((file) => file.split(path.sep).slice(0, -1))
  .map((parts) => `/${parts.filter((part) => !part.startsWith("(")).join("/")}`)
  .map((route) => ({ route, addresses: route.includes("[") ? (EXAMPLES[route] ?? []) : [route] }));

const [signedIn, signedOut] = await Promise.all([openSignedIn(browser, server.url), openPage(browser, server.url)]);

/** A control's label is part of its target, and a card's link covers its card. Links in prose are exempt. */
function smallTargets(): string[] {
  return [...document.querySelectorAll("a[href], button, summary, select, input, textarea")].flatMap((control) => {
    const { width, height } = (control.closest("label") ?? control).getBoundingClientRect();
    const exempt =
      control.closest(".sr-only, .markdown") || getComputedStyle(control, "::after").position === "absolute";
    return control.checkVisibility() && !exempt && Math.round(Math.min(width, height)) < 44 ? control.outerHTML : [];
  });
}

async function check(page: Page, address: string) {
  await page.emulateMedia({ colorScheme: "light" });
  expect((await page.goto(address))?.status(), address).toBe(200);
  // Buttons are busy until the scripts run.
  await see(page.locator("[aria-busy=true]")).toHaveCount(0);
  for (const width of [1360, 390, 320]) {
    await page.setViewportSize({ width, height: 844 });
    expect.soft(await sidewaysScroll(page), `${address} at ${width}`).toBe(0);
  }
  expect.soft(await page.evaluate(smallTargets), `${address}, under 44 px`).toEqual([]);
  // Tall, so that no bar covers what axe measures.
  await page.setViewportSize({ width: 390, height: 4000 });
  expect.soft(await axeViolations(page), address).toEqual([]);
  // The themes differ in colour alone.
  await page.emulateMedia({ colorScheme: "dark" });
  expect.soft(await axeViolations(page, ["color-contrast", "link-in-text-block"]), `${address}, dark`).toEqual([]);
}

test.each(routes)("$route fits, passes axe and logs no error, in both themes", async ({ route, addresses }) => {
  const { page, errors } = /^\/(sign-in|invite|pair|setup)\b/.test(route) ? signedOut : signedIn;
  expect(addresses, "its examples").not.toEqual([]);
  for (const address of addresses) await check(page, address);
  expect(errors.splice(0)).toEqual([]);
});

test("Now loads at most 190 kB of gzipped JavaScript", async ({ annotate }) => {
  const { scriptBytes } = await visitNow(browser, server.url, { throttled: false });
  await annotate(`${scriptBytes} bytes`);
  expect(scriptBytes).toBeGreaterThan(0);
  expect(scriptBytes).toBeLessThanOrEqual(PHONE_TARGETS.scriptBytes);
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
