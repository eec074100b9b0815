import type { Page } from "@playwright/test";
import { afterAll, expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { axeViolations, launchBrowser, openSignedIn, see, sidewaysScroll } from "../support/browser";
import { idOf } from "../support/png";
import { api, shared } from "../support/shared";

const browser = await launchBrowser();
afterAll(() => browser.close());

/** A page of a register, in lines too small to read at the width of a phone. */
async function drawScan(page: Page): Promise<Buffer> {
  const url = await page.evaluate(() => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 2000, height: 2800 });
    const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "#e9dfc4", font: "italic 24px serif" });
    pen.fillRect(0, 0, 2000, 2800);
    pen.fillStyle = "#4a3a22";
    for (let line = 1; line < 60; line++)
      for (const x of [90, 760, 1430])
        pen.fillText(`Anna Berg, daughter of Nils, baptised ${(line % 28) + 1} May ${1738 + line}`, x, line * 46.5);
    return canvas.toDataURL("image/jpeg", 0.7);
  });
  return Buffer.from(url.split(",")[1], "base64");
}

test("a scan that arrives after its question is read on a phone by tapping, pinching and dragging", async () => {
  const { page, errors } = await openSignedIn(browser, shared.url);
  const scan = await drawScan(page);
  const { id } = await api.ask(uniqueKey(), {
    kind: "question",
    title: "Does this record say 1765 or 1768?",
    questions: [{ id: "year", text: "Which year?", options: [{ label: "1765" }, { label: "1768" }] }],
    evidence: [
      { label: "Baptisms, page 12", attachment: idOf(scan) },
      { label: "Transcript", attachment: await api.attach(uniqueKey("1765"), "page-12.csv") },
    ],
  });
  await page.goto(`/requests/${id}`);
  await see(page.getByText("“Baptisms, page 12” has not arrived yet")).toBeVisible();
  await see(page.getByRole("link", { name: /Transcript · page-12\.csv/ })).toBeVisible();
  await api.attach(scan);
  await see(page.getByRole("button", { name: "Enlarge Baptisms, page 12" })).toBeVisible();
  await page.getByRole("button", { name: "Enlarge Baptisms, page 12" }).tap();

  const viewer = page.getByRole("dialog", { name: "Baptisms, page 12" });
  const image = viewer.getByRole("img");
  await see(image).toHaveJSProperty("naturalWidth", 2000);
  expect(await axeViolations(page)).toEqual([]);
  const place = () => expect.poll(async () => Object.values(await image.boundingBox()).map(Math.round));
  const isAt = (x: number, width: number) => place().toEqual([x, expect.anything(), width, expect.anything()]);
  const screen = await page.context().newCDPSession(page);
  /** Each argument is where the fingers are. The time is given, so that a busy machine cannot part a double tap. */
  async function touch(...steps: number[][]) {
    for (const [index, xs] of [...steps, []].entries()) {
      const type = index === 0 ? "touchStart" : xs.length > 0 ? "touchMove" : "touchEnd";
      await screen.send("Input.dispatchTouchEvent", {
        type,
        timestamp,
        touchPoints: xs.map((x, id) => ({ x, y: 400, id })),
      });
    }
  }
  const timestamp = Date.now() / 1000;

  await touch([195]);
  await touch([195]);
  await isAt(-780, 1950);
  await touch([300], [250], [200]);
  await isAt(-880, 1950);
  await viewer.getByRole("button", { name: "Fit" }).click();
  await isAt(0, 390);
  await touch([145, 245], [100, 290], [45, 345]);
  await isAt(-390, 1170);
  await viewer.getByRole("button", { name: "Zoom in" }).click();
  await isAt(-741, 1872);
  await viewer.getByRole("button", { name: "Close" }).click();

  await see(viewer).toBeHidden();
  expect(await sidewaysScroll(page)).toBe(0);
  expect(errors.filter((error) => !error.includes("404"))).toEqual([]);
  const { headers } = await api.owner.get(`attachments/${idOf(scan)}`);
  expect(headers.get("content-security-policy")).toContain("sandbox");
  expect(headers.get("cache-control")).toBe("private, no-cache");
});
