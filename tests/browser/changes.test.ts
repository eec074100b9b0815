import { afterAll, expect, test } from "vitest";
import { axeViolations, launchBrowser, openSignedIn, see, sidewaysScroll } from "../support/browser";
import { addProject } from "../support/people";
import { until } from "../support/process";
import { shared } from "../support/shared";
import { changeSetOf, diffOf } from "../support/snapshots";

const browser = await launchBrowser();
afterAll(() => browser.close());

const tax = (body: string) => `export function tax(lines, rate) {\n  ${body}\n}\n`;
const BASE = tax("return round(sum(lines) * rate);");
const EACH = "return sum(lines.map((line) => round(line.price * line.quantity * rate)));";
const LOCK = diffOf("package-lock.json", "{}\n", '{ "lockfileVersion": 3 }\n');

test("a comment outlasts a reload and a new snapshot, and reaches the agent", async () => {
  const [own, { page, errors }] = await Promise.all([addProject(shared.url), openSignedIn(browser, shared.url)]);
  async function endTurn(tree: string, body: string) {
    const sent = await changeSetOf(own, diffOf("src/tax.ts", BASE, tax(body)) + LOCK, [
      { path: ".env", omitted: "sensitive" },
    ]);
    const events = [
      { type: "message", text: "Done." },
      { type: "snapshot", tree, base: "t0", ...sent },
      { type: "run.idle", reason: "no_work", review: true },
    ];
    return `/runs/${(await own.send("vat", ...events)).runs[0].id}?tab=changes`;
  }
  const address = await endTurn("t1", EACH);
  let downloads = 0;
  page.on("request", (request) => request.url().includes("/changes?") && downloads++);
  await page.goto(address);
  const line = (name: RegExp) => page.getByRole("button", { name });

  await line(/^Added line 2/).tap();
  await page.getByLabel("Your comment on line 2").fill("Round once, on the total.");
  await page.reload();
  await see(line(/Your comment.*Round once/)).toBeVisible();
  await see(page.getByText("lockfileVersion")).toHaveCount(0);
  await line(/^Line 1/).focus();
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await see(page.getByLabel("Your comment on line 2")).toBeFocused();
  await page.keyboard.type("This was right.");
  await page.keyboard.press("Escape");
  await see(line(/^Removed line 2/)).toBeFocused();
  expect(await sidewaysScroll(page)).toBe(0);
  expect(await axeViolations(page)).toEqual([]);

  await endTurn("t2", "return 0;");
  await see(line(/Load the latest/)).toBeVisible();
  await see(line(/^Added line 2/)).toContainText(EACH);
  expect(downloads).toBe(2);
  await line(/Load the latest/).tap();
  await see(line(/^Added line 2/)).toContainText("return 0;");
  await see(page.getByText("Line 2, which is not in this diff")).toContainText(EACH);

  await see(line(/^Send back · 2 comments$/)).toHaveJSProperty("offsetHeight", 44);
  await line(/^Send back/).tap();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^Send back/ })
    .tap();
  const { text } = await until(async () => (await own.agent.get("directives?run=vat")).body.items[0], "the directive");
  expect(text).toContain(`src/tax.ts:2\n> ${EACH}\nRound once, on the total.`);
  expect(text).toContain("src/tax.ts, removed line 2\n> return round(sum(lines) * rate);\nThis was right.");

  await page.goto(await endTurn("t3", "return 1;"));
  await page.getByRole("switch", { name: "Since my last review" }).check();
  await see(line(/^Removed line 2/)).toContainText("return 0;");
  await see(page.getByText("package-lock.json")).toHaveCount(0);
  await see(page.getByText("Round once, on the total.").first()).toBeVisible();
  await see(line(/Your comment/)).toHaveCount(0);
  expect(errors).toEqual([]);
});
