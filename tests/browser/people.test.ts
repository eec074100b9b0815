import fs from "node:fs";
import type { Page } from "@playwright/test";
import { expect, onTestFinished, test } from "vitest";
import { callerFor, uniqueKey } from "../support/api";
import { verifyText } from "../support/audit";
import { axeViolations, launchBrowser, openPage, openSignedIn, PHONE, see, sidewaysScroll } from "../support/browser";
import { api } from "../support/shared";

const { url } = api;
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const rowOf = (page: Page, text: string) => page.getByRole("listitem").filter({ hasText: text });

async function expectUsable(page: Page) {
  expect(await axeViolations(page)).toEqual([]);
  expect(await sidewaysScroll(page)).toBe(0);
}

test("an owner invites a reviewer, revokes their token, removes them, and finds it all in the audit log", async () => {
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const { page: owner } = await openSignedIn(browser, url);
  const { page: guest } = await openPage(browser, url, { ...PHONE, colorScheme: "dark" });
  const name = uniqueKey("guest");

  await owner.goto("/settings/people");
  await press(owner, "Invite");
  await owner.getByLabel("Email").fill(`${name}@example.com`);
  await press(owner, "Make the link");
  const link = await owner.getByRole("dialog").locator("pre").innerText();
  await press(owner, "Done");
  await expectUsable(owner);

  await guest.goto(link);
  await expectUsable(guest);
  await guest.getByLabel("Your name").fill(name);
  await guest.getByLabel("Password").fill("a long enough password");
  await press(guest, "Join");
  await guest.waitForURL(`${url}/`);
  await guest.goto(link);
  await see(guest.getByText("This invitation no longer works")).toBeVisible();

  await guest.goto("/settings/tokens");
  await press(guest, "New personal token");
  await guest.getByLabel("Name").fill("scripts");
  await press(guest, "Make the token");
  const token = await guest.getByRole("dialog").locator("pre").innerText();
  await press(guest, "Done");
  await see(guest.getByText(token)).toHaveCount(0);
  const { id } = await api.ask(uniqueKey(), {
    action: { tool: "Bash", input: { command: `git push origin ${name}` } },
  });
  expect((await callerFor(url, token).post(`requests/${id}/decision`, { outcome: "approved" })).status).toBe(200);

  await owner.goto("/settings/tokens");
  await see(rowOf(owner, name)).toContainText("Last used");
  await expectUsable(owner);
  await rowOf(owner, name).getByRole("button", { name: "Revoke" }).click();
  await press(owner, "Revoke the token");
  await see(rowOf(owner, name)).toHaveCount(0);
  expect((await callerFor(url, token).get("me")).status).toBe(401);

  await owner.goto("/settings/people");
  await rowOf(owner, name).getByRole("button", { name: "Change" }).click();
  await press(owner, "Remove…");
  await press(owner, "Remove");
  await see(rowOf(owner, name)).toHaveCount(0);
  // With no reload: the end of the stream makes the open page ask again.
  await guest.waitForURL(/\/sign-in/, { waitUntil: "commit" });

  await owner.goto("/history/audit");
  await see(owner.getByText(`removed ${name}, a reviewer.`)).toBeVisible();
  await owner.getByText(`${name} approved “Push?” in the run`).click();
  await see(owner.getByText(`git push origin ${name}`)).toBeVisible();
  await expectUsable(owner);
  await press(owner, "Export");
  const [download] = await Promise.all([owner.waitForEvent("download"), press(owner, "Download")]);
  expect(verifyText(fs.readFileSync(await download.path(), "utf8")).code).toBe(0);
});
