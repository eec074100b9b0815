import fs from "node:fs";
import path from "node:path";
import type { Page } from "@playwright/test";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { uniqueKey } from "../support/api";
import {
  axeViolations,
  DESKTOP,
  fillAccount,
  launchBrowser,
  openPage,
  PHONE,
  see,
  sidewaysScroll,
} from "../support/browser";
import { hasNginx, startNginx } from "../support/nginx";
import { addPerson } from "../support/people";
import { ROOT } from "../support/process";
import { decodeQr } from "../support/qr";
import { api, shared } from "../support/shared";

const browser = await launchBrowser();
afterAll(() => browser.close());

const ANDROID = { ...PHONE, userAgent: "Mozilla/5.0 (Linux; Android 15) AppleWebKit/537.36 Chrome/140.0 Mobile" };

async function open(url: string, options: object) {
  const opened = await openPage(browser, url, { ...options, ignoreHTTPSErrors: true });
  onTestFinished(() => opened.page.close());
  return opened;
}

/** Reads the QR code from a screenshot, as a camera would. */
async function scan(page: Page): Promise<string> {
  const png = await page.getByRole("img", { name: "QR code" }).screenshot();
  const { width, height, light } = await page.evaluate(async (base64) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (one) => one.charCodeAt(0))]));
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
    canvas.drawImage(image, 0, 0);
    const { width, height, data } = canvas.getImageData(0, 0, image.width, image.height);
    return {
      width,
      height,
      light: data
        .filter((_, n) => n % 4 === 0)
        .map((red) => red >> 7)
        .join(""),
    };
  }, png.toString("base64"));
  return decodeQr(width, height, (x, y) => light[y * width + x] === "1");
}

async function pairPhone(url: string) {
  const laptop = await open(url, { ...DESKTOP, colorScheme: "dark" });
  await laptop.page.goto("/settings/phone");
  await fillAccount(laptop.page, "Sign in", await addPerson(shared.url, "reviewer"));
  await laptop.page.getByRole("button", { name: "Show the QR code" }).click();
  const link = await scan(laptop.page);
  expect(new URL(link).origin).toBe(url);
  const phone = await open(url, ANDROID);
  await phone.page.goto(link);
  await phone.page.getByRole("button", { name: "Pair this device" }).tap();
  await see(phone.page.getByRole("heading", { level: 1 })).toHaveText("This device is paired");
  await see(laptop.page.getByText("Paired. Go on there.")).toBeVisible();
  return { laptop, phone };
}

async function decideOn(page: Page) {
  // The screen also reads its state on a timer. Without that, only the stream can bring the request.
  await page.addInitScript(() => {
    window.setInterval = () => 0;
  });
  await page.goto("/");
  await see(page.getByText("Live", { exact: true })).toBeVisible();
  const title = uniqueKey("From the phone");
  const { id } = await api.ask(uniqueKey(), { title });
  const card = page.getByRole("article", { name: title });
  await see(card).toBeVisible();
  await card.getByRole("button", { name: "Approve" }).tap();
  expect((await api.agent.get(`requests/${id}?wait=30`)).body.decision.outcome).toBe("approved");
}

test("over plain HTTP on a LAN, a phone pairs by QR code and by code, decides, and is signed out", async () => {
  const url = shared.url.replace("127.0.0.1", "box.test");
  const { laptop, phone } = await pairPhone(url);
  expect(await phone.page.evaluate(() => [isSecureContext, "randomUUID" in crypto, "clipboard" in navigator])).toEqual([
    false,
    false,
    false,
  ]);
  for (const warning of ["Works only on this network", "No HTTPS", "No public URL is set", "A sleeping laptop"])
    await see(phone.page.getByText(warning).first()).toBeVisible();
  await phone.page.getByRole("button", { name: "Copy" }).first().tap();
  await see(phone.page.getByRole("button", { name: "Copied" })).toBeVisible();

  await phone.page.getByRole("button", { name: "Show a code" }).tap();
  const code = await phone.page.getByText(/^\w{4}-\w{4}$/).innerText();
  const installed = await open(url, PHONE);
  await installed.page.goto("/");
  await installed.page.getByText("Use a pairing code").tap();
  await installed.page.getByLabel("Pairing code").fill(code.toLowerCase());
  await installed.page.getByRole("button", { name: "Pair this device" }).tap();
  await see(installed.page).toHaveURL(`${url}/`);
  await decideOn(installed.page);

  await laptop.page.setViewportSize({ width: 320, height: 3000 });
  for (const screen of ["/settings/phone", "/settings/devices"]) {
    if (!laptop.page.url().endsWith(screen)) await laptop.page.goto(screen);
    await see(laptop.page.locator("button:disabled")).toHaveCount(0);
    expect([await sidewaysScroll(laptop.page), await axeViolations(laptop.page)], screen).toEqual([0, []]);
  }
  expect([...laptop.errors, ...phone.errors, ...installed.errors]).toEqual([]);
  await laptop.page
    .getByRole("listitem")
    .filter({ hasText: "Chrome on Android" })
    .getByRole("button", { name: "Sign out" })
    .click();
  await laptop.page.getByRole("button", { name: "Sign it out" }).click();
  await see(phone.page).toHaveURL(/\/sign-in/);
});

test.runIf(hasNginx())(
  "behind nginx with TLS and default buffering, a phone pairs, hears of a request and decides",
  async () => {
    const documented = /location \/ \{([^}]+)\}/.exec(
      fs.readFileSync(path.join(ROOT, "docs/reference/server.md"), "utf8"),
    )[1];
    const nginx = await startNginx({ tls: true, location: documented.replace("http://127.0.0.1:4848", shared.url) });
    onTestFinished(nginx.dispose);
    const { phone } = await pairPhone(`https://box.test:${nginx.port}`);
    const cookies = await phone.page.context().cookies();
    expect(cookies.find(({ name }) => name === "loopwatch.session")).toMatchObject({ secure: true, httpOnly: true });
    await decideOn(phone.page);
  },
);
