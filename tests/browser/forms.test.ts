import type { Page } from "@playwright/test";
import { afterAll, expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { launchBrowser, openSignedIn, see } from "../support/browser";
import { addProject } from "../support/people";
import { api } from "../support/shared";

const browser = await launchBrowser();
afterAll(() => browser.close());
const { page } = await openSignedIn(browser, api.url);

const press = (name: string) => page.getByRole("button", { name, exact: true }).click();

/**
 * The next call to a path with this ending reaches the server, and its reply does not reach the page. Not done with
 * `page.route`, which is unreliable beside a service worker.
 */
const loseReply = (on: Page, ending: string) =>
  on.evaluate((ending) => {
    const real = window.fetch;
    window.fetch = async (address, options) => {
      const reply = await real(address, options);
      if (!String(address).endsWith(ending)) return reply;
      window.fetch = real;
      throw new TypeError("Failed to fetch");
    };
  }, ending);

test("a steer whose reply is lost is sent again, and arrives once", async () => {
  const key = uniqueKey();
  await api.send(key, { type: "run.started" });
  await page.goto(`/runs/${(await api.run(key)).id}`);
  await press("Steer");
  await page.getByLabel("Message for the agent").fill("Use staging");
  await loseReply(page, "/directives");
  await press("Send");
  await see(page.getByText("Loopwatch did not answer")).toBeVisible();
  await press("Send");
  await see(page.getByRole("dialog")).toHaveCount(0);
  expect((await api.owner.get(`directives?run=${key}`)).body.items).toMatchObject([{ text: "Use staging" }]);
});

test("what the browser or the server refuses is said beside its field, until that is changed", async () => {
  await page.goto("/settings/schedules");
  const [task, cron] = [page.getByLabel("Task"), page.getByLabel("Cron schedule")];
  await press("Expect this run");
  await see(task).toHaveAccessibleDescription(/^Enter a task\./);
  await see(task).toBeFocused();
  await task.fill("nightly");
  await cron.fill("at three");
  await press("Expect this run");
  await see(cron).toHaveAccessibleDescription(/is not a schedule/);
  await see(cron).toBeFocused();
  await see(task).not.toHaveAttribute("aria-invalid");
});

test("a run's unknown cost leads to its model's price, and then reads as an estimate", async () => {
  const key = uniqueKey();
  await api.send(key, { type: "usage", model: key, inputTokens: 1_000_000, outputTokens: 100_000 });
  const path = `/runs/${(await api.run(key)).id}`;
  await page.goto(path);
  await page.locator("summary", { hasText: "Details" }).click();
  await page.getByRole("link", { name: "See prices" }).click();
  await page.getByRole("listitem").filter({ hasText: key }).getByRole("button", { name: "Set price" }).click();
  await page.getByLabel("Input").fill("2");
  await page.getByLabel("Output").fill("1");
  await press("Save the price");
  await see(page.getByRole("listitem").filter({ hasText: key })).toContainText("set by an owner");
  await page.goto(path);
  await page.locator("summary", { hasText: "Details" }).click();
  await see(page.getByRole("definition").filter({ hasText: "about $2.10" })).toBeVisible();
});

test("saving a limit keeps what another owner has changed, which the form then shows", async () => {
  const { project } = await addProject(api.url);
  const path = `projects/${project}/settings`;
  await page.route("**/api/v1/stream*", (route) => route.abort());
  await page.goto(`/settings/limits?project=${project}`);
  await see(page.getByRole("button", { name: "Save" })).toBeEnabled();
  await page.getByLabel("Cost, in US$").fill("5");
  await page.getByLabel("Daily budget").fill("40");
  await page.getByLabel("Its day begins").fill("Asia/Tokyo");
  await api.owner.call("PATCH", path, { keepGoing: true, limits: { tokens: 900 } });
  await press("Save");
  await see(page.getByText("Saved.")).toBeVisible();
  expect((await api.owner.get(path)).body).toMatchObject({
    keepGoing: true,
    limits: { tokens: 900, costUsd: 5 },
    budgetUsdPerDay: 40,
    budgetTimeZone: "Asia/Tokyo",
  });
  await see(page.getByRole("switch", { name: "Keep going" })).toBeChecked();
  await see(page.getByLabel("Tokens")).toHaveValue("900");
});
