import type { Page } from "@playwright/test";
import { Webhook } from "standardwebhooks";
import { afterAll, expect, test } from "vitest";
import { apiOf } from "../support/api";
import { axeViolations, launchBrowser, openSignedIn, PHONE, see, sidewaysScroll } from "../support/browser";
import { until } from "../support/process";
import { startReceiver } from "../support/receiver";
import { startOwnServer } from "../support/shared";

const PAGE = "/settings/notifications";
const receiver = await startReceiver();
const [server, browser] = await Promise.all([startOwnServer({ env: receiver.env }), launchBrowser()]);
const api = apiOf(server.url);
afterAll(async () => {
  await Promise.all([browser.close(), server.dispose()]);
  receiver.close();
});

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

/** Stands for the browser maker's push service, which a test must not call. It hands out these in turn. */
function offerSubscriptions(offered: object[]) {
  async function getSubscription() {
    const held = JSON.parse(localStorage.held ?? "null");
    if (!held) return null;
    const options = { applicationServerKey: Uint8Array.from(held.key, (char: string) => char.charCodeAt(0)).buffer };
    return { options, toJSON: () => offered[held.index], unsubscribe: async () => localStorage.removeItem("held") };
  }
  function subscribe({ applicationServerKey }: { applicationServerKey: string }) {
    const index = Number(localStorage.given ?? 0);
    const key = atob(applicationServerKey.replaceAll("-", "+").replaceAll("_", "/"));
    Object.assign(localStorage, { given: index + 1, held: JSON.stringify({ index, key }) });
    return getSubscription();
  }
  if (window.PushManager) Object.assign(PushManager.prototype, { getSubscription, subscribe });
}

test("push is turned on, shown by the real service worker, renewed on opening, and its loss is said", async () => {
  const [first, second, third] = [receiver.device(), receiver.device(), receiver.device()];
  const { page, errors } = await openSignedIn(browser, server.url, { ...PHONE, permissions: ["notifications"] });
  await page.addInitScript(offerSubscriptions, [first.subscription, second.subscription]);
  await page.goto(PAGE);
  await press(page, "Turn on push");
  await press(page, "Send a test");
  await see(page.getByText("The test was sent")).toBeVisible();
  expect((await first.json()).notification.title).toBe("Test from Loopwatch");

  const request = await api.ask("run", { title: "Push to main?" });
  const devtools = await page.context().newCDPSession(page);
  const registered = new Promise<string>((resolve) =>
    devtools.on(
      "ServiceWorker.workerRegistrationUpdated",
      ({ registrations: [one] }) => one && resolve(one.registrationId),
    ),
  );
  await devtools.send("ServiceWorker.enable");
  const worker = await until(() => page.context().serviceWorkers()[0], "the service worker");
  const shown = "registration.getNotifications()";
  // Chromium forgets a notification if it is asked for the list while showing it, so the push may need repeating.
  const push = (data: string, title: string) =>
    until(async () => {
      const message = { origin: server.url, registrationId: await registered, data };
      await devtools.send("ServiceWorker.deliverPushMessage", message);
      await page.waitForTimeout(500);
      return worker.evaluate(`${shown}.then((all) => all.some((one) => one.title === "${title}"))`);
    }, title);
  const pushRequest = async () => push(JSON.stringify(await first.json(1)), "Approval: Push to main?");
  await push("not JSON", "Loopwatch");
  await pushRequest();
  const ofRequests = () => worker.evaluate(`${shown}.then((all) => all.flatMap((one) => one.data.requests ?? []))`);
  expect(await ofRequests()).toEqual([request.id]);
  await worker.evaluate(`${shown}.then((all) =>
    dispatchEvent(new NotificationEvent("notificationclick", { notification: all.find((one) => one.tag) })))`);
  await page.waitForURL(request.url);

  // Shown again, and this time left alone.
  await pushRequest();
  await see.poll(ofRequests).toEqual([request.id]);
  await api.decide(request.id);
  await see.poll(ofRequests).toEqual([]);

  await page.evaluate(() => localStorage.removeItem("held"));
  await page.goto("/history");
  const [{ id }] = (await api.owner.get("destinations")).body.items;
  await until(async () => (await api.owner.post(`destinations/${id}/test`)) && second.got[0], "the new subscription");

  // With the app closed, since its own check would put back what the stand-in still holds.
  await page.goto("/api/health");
  await worker.evaluate(`dispatchEvent(Object.assign(new ExtendableEvent("pushsubscriptionchange"),
    { newSubscription: ${JSON.stringify(third.subscription)} }))`);
  await until(
    async () => (await api.owner.post(`destinations/${id}/test`)) && third.got[0],
    "the changed subscription",
  );

  await api.owner.delete(`destinations/${id}`);
  await page.goto("/history");
  await see(page.getByText("Push has stopped on this device")).toBeVisible();
  expect([await axeViolations(page), errors]).toEqual([[], []]);
  await page.getByRole("link", { name: "Fix" }).click();
  await see(page.getByText("Push is off for this device")).toBeVisible();
  await page.context().close();
});

test("an owner whose iPhone cannot have push adds a webhook, tests it and sets quiet hours", async () => {
  const inbox = receiver.inbox([500]);
  const iPhone = {
    ...PHONE,
    userAgent: "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X)",
    timezoneId: "Asia/Tokyo",
  };
  const { page, errors } = await openSignedIn(browser, server.url, iPhone);
  // A tab of Safari has none.
  await page.addInitScript("delete window.PushManager");
  await page.goto(PAGE);
  await see(page.getByText("Add to Home Screen")).toBeVisible();
  await press(page, "Add a destination");
  await page.getByLabel("Kind").selectOption("webhook");
  await page.getByLabel("Address").fill(inbox.url);
  await press(page, "Add it");
  const secret = await page.getByRole("dialog").locator("pre").innerText();
  await press(page, "Done");
  await press(page, "Send a test");
  await see(page.getByText(/The test was not sent.*500/)).toBeVisible();
  await press(page, "Send a test");
  const { body, headers } = await inbox.message(1);
  expect(new Webhook(secret).verify(body, headers)).toMatchObject({ type: "test" });

  await press(page, "Change");
  await page.getByLabel("Quiet hours").check();
  await page.getByLabel("Keep content out").check();
  expect(await axeViolations(page)).toEqual([]);
  await press(page, "Save");
  await see(page.getByText("Content is kept out. Quiet from 22:00 to 07:00 (Asia/Tokyo).")).toBeVisible();
  await page.setViewportSize({ width: 320, height: 640 });
  expect([await axeViolations(page), await sidewaysScroll(page), errors]).toEqual([[], 0, []]);
});
