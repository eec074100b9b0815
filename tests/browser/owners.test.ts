import { expect, onTestFinished, test } from "vitest";
import { apiOf } from "../support/api";
import { axeViolations, launchBrowser, openSignedIn, PHONE, see, sidewaysScroll } from "../support/browser";
import { addPerson } from "../support/people";
import { startServer } from "../support/server";

test("an owner gives a machine to a reviewer, and its work leaves the owner's Mine and tab title", async () => {
  const [browser, server] = await Promise.all([launchBrowser(), startServer()]);
  onTestFinished(async () => {
    await browser.close();
    await server.dispose();
  });
  const api = apiOf(server.url);
  const reviewer = await addPerson(server.url, "reviewer");
  for (const name of ["laptop", "tower"]) await api.agent.post("host", { name });
  await api.send("fix", { type: "run.started", title: "Fix the login", host: "tower", repo: "shop" });
  await api.send("deploy", { type: "run.started", host: "tower", repo: "infra" });
  await api.ask("deploy", { title: "Deploy?" });
  const { page, errors } = await openSignedIn(browser, server.url, PHONE);
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const card = page.getByRole("article", { name: "Deploy?" });
  await page.goto("/");
  await see(card).toBeVisible();
  await see(button("Mine")).toHaveCount(0);

  await page.goto("/settings/connect");
  const tower = page.getByRole("listitem").filter({ hasText: "tower" });
  await tower.getByRole("button", { name: "Assign" }).tap();
  await page.getByRole("dialog").getByLabel("Belongs to").selectOption(reviewer.id);
  await button("Save").tap();
  await see(tower).toContainText("Belongs to The reviewer");

  await page.goto("/");
  await see(button("Mine")).toHaveAttribute("aria-pressed", "true");
  await see(card).toHaveCount(0);
  await see(page).not.toHaveTitle(/1\swaiting/);
  await button("All").tap();
  await see(card).toBeVisible();
  await page.reload();
  await see(page).toHaveTitle(/1\swaiting/);
  await see(page.getByRole("link", { name: "Fix the login" })).toContainText("The reviewer");
  expect([await axeViolations(page), await sidewaysScroll(page), errors]).toEqual([[], 0, []]);
});
