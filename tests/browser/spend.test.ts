import { expect, onTestFinished, test } from "vitest";
import { apiOf } from "../support/api";
import { axeViolations, launchBrowser, openSignedIn, PHONE, see, sidewaysScroll } from "../support/browser";
import { startServer } from "../support/server";

test("Insights shows spend in the browser's time zone, and Now leads from its total to a missing price", async () => {
  const server = await startServer();
  onTestFinished(server.dispose);
  const api = apiOf(server.url);
  await api.send(
    "night",
    { type: "run.started", repo: "shop", limits: { costUsd: 5 } },
    { type: "usage", model: "claude-sonnet-4-5", outputTokens: 140_000 },
    { type: "usage", model: "acme-1", outputTokens: 1000 },
  );
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const { page, errors } = await openSignedIn(browser, server.url, { ...PHONE, timezoneId: "Australia/Adelaide" });

  await page.goto("/insights");
  await see(page.getByRole("img", { name: /over \$2\.10/ })).toContainText("Australia/Adelaide");
  await see(page.getByRole("row", { name: /sonnet/ })).toContainText("about $2.10");
  await see(page.getByRole("row", { name: /acme-1/ })).toContainText("unknown");
  expect([await sidewaysScroll(page), await axeViolations(page)]).toEqual([0, []]);
  expect(await (await page.request.get("/insights")).text()).toContain(">Australia/Adelaide</text>");

  await page.goto("/");
  await see(page.getByText("· over $2.10").first()).toBeVisible();
  await see(page.getByRole("link", { name: "Add a price" })).toHaveAttribute("href", "/settings/prices");
  const note = page.getByText("A subscription is not billed this way");
  await see(note).toBeVisible();
  await page.getByRole("button", { name: "Got it" }).tap();
  await see(note).toHaveCount(0);
  expect(await (await page.request.get("/")).text()).not.toContain("not billed this way");

  await api.send("helper", { type: "run.started", parent: "night" }, { type: "usage", costUsd: 1 });
  await page.goto(`/runs/${(await api.run("night")).id}`);
  await see(page.getByText("The cost limit of $5 cannot hold, because acme-1 has no price.")).toBeVisible();
  await see(page.getByText(/shop.*over.\$3\.10/)).toBeVisible();
  expect(errors).toEqual([]);
});
