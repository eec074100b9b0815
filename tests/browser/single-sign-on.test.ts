import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Page } from "@playwright/test";
import { expect, onTestFinished, test } from "vitest";
import { apiOf } from "../support/api";
import { axeViolations, launchBrowser, openPage, see, sidewaysScroll } from "../support/browser";
import { startProvider } from "../support/oidc";
import { CLI, freePort } from "../support/process";
import { startOwnServer } from "../support/shared";

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

async function logInAs(page: Page, account: string) {
  await page.getByLabel("Account").fill(account);
  await press(page, "Continue");
}

test("with passwords off, a guest joins from an invitation, and the owner recovers while the provider is down", async () => {
  const provider = await startProvider();
  onTestFinished(provider.stop);
  const port = await freePort();
  // Under another host name than the provider's, so that the way back is from another site.
  const url = `http://box.test:${port}`;
  const server = await startOwnServer({
    port,
    env: { ...provider.env, LOOPWATCH_PASSWORDS: "off", LOOPWATCH_PUBLIC_URL: url },
  });
  onTestFinished(server.dispose);
  provider.register(url);
  provider.accounts.set("guest", { email: "guest@example.com", email_verified: true });
  provider.accounts.set("stranger", { email: "stranger@example.com", email_verified: true });
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const invitation = await apiOf(server.url).owner.post("invitations", { email: "guest@example.com", role: "viewer" });

  const { page, errors } = await openPage(browser, url);
  // Not at the public address, where the button must take the browser first.
  await page.goto(server.url + new URL(invitation.body.url).pathname);
  await see(page.getByLabel("Password")).toHaveCount(0);
  await press(page, "Join with Acme ID");
  await logInAs(page, "guest");
  await page.waitForURL(`${url}/`);

  await page.context().clearCookies();
  await page.goto("/settings/account");
  await press(page, "Sign in with Acme ID");
  await logInAs(page, "stranger");
  await see(page.getByText("has not been invited")).toBeVisible();
  expect(await axeViolations(page)).toEqual([]);
  expect(await sidewaysScroll(page)).toBe(0);
  await press(page, "Use another account");
  await logInAs(page, "guest");
  await see(page.getByText("You sign in with Acme ID.")).toBeVisible();
  await see(page.getByLabel("Current password")).toHaveCount(0);
  expect(errors.filter((error) => error.includes("Content Security Policy"))).toEqual([]);

  provider.stop();
  const { page: owner } = await openPage(browser, url);
  await owner.goto("/sign-in");
  await press(owner, "Sign in with Acme ID");
  await see(owner.getByText("Acme ID is not answering.")).toBeVisible();
  const env = server.env as NodeJS.ProcessEnv;
  const { stdout } = await promisify(execFile)(process.execPath, [CLI, "recover", "--port", `${server.port}`], { env });
  await owner.goto(stdout.trim());
  await press(owner, "Sign in");
  await owner.waitForURL(`${url}/`);
  await owner.goto("/settings/people");
  await press(owner, "Change");
  await press(owner, "Unlink single sign-on…");
  await press(owner, "Unlink");
  await page.waitForURL(/\/sign-in/, { waitUntil: "commit" });
});
