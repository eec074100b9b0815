// The main path in Safari's engine. LOOPWATCH_TEST_ENGINE=firefox takes it through Firefox instead.
import { expect, onTestFinished, test } from "vitest";
import { apiOf } from "../support/api";
import { until } from "../support/process";
import { OWNER } from "../support/server";
import { startOwnServer } from "../support/shared";
import { changeSetOf, diffOf } from "../support/snapshots";
import { hasEngine, openWindow } from "../support/webdriver";

const COMMAND = `npm run deploy -- ${["shop", "cart", "search", "billing", "mail"].map((name) => `--service ${name}-eu-west`).join(" ")}`;
const KEYBOARD_PX = 420;

const text = (words: string) => `//main//*[text()[contains(., "${words}")]]`;
const field = (label: string) => `//*[@id = //label[. = "${label}"]/@for]`;
const button = (name: string) =>
  `//button[starts-with(normalize-space(), "${name}")][not(ancestor-or-self::*[@disabled])]`;
const inSheet = (xpath: string) => `//dialog[@open]${xpath}`;

test.runIf(hasEngine())("sign-in, a live request, an edit, a review with a comment, and an outage", async () => {
  const server = await startOwnServer();
  onTestFinished(server.dispose);
  const page = await openWindow();
  onTestFinished(page.close);
  const api = apiOf(server.url);
  async function look(name: string) {
    await page.screenshot(name);
    const sideways = "document.documentElement.scrollWidth - document.documentElement.clientWidth";
    expect(await page.evaluate(sideways), name).toBe(0);
  }

  await page.goto(server.url);
  await page.type(field("Email"), OWNER.email);
  await page.type(field("Password"), OWNER.password);
  await look("sign-in");
  await page.click(button("Sign in"));
  await page.see(text("Live"));

  const action = { tool: "Bash", input: { command: COMMAND } };
  const request = await api.ask("deploy", { title: "Deploy the shop?", action, editable: true });
  await page.see(button("Approve"));
  await look("now");
  await page.click(`//a[starts-with(@href, "/requests/${request.id}")]`);
  await page.click(button("Edit"));
  await page.type(inSheet("//textarea"), " --dry-run");
  const box = 'document.querySelector("dialog[open] textarea")';
  await until(() => page.evaluate(`${box}.scrollHeight <= ${box}.clientHeight + 1`), "the whole command to show");
  await page.see(inSheet(button("Approve")));
  await look("edit");
  await page.click(inSheet(button("Approve")));
  const decision = await until(async () => (await api.request(request.id)).decision, "the decision");
  expect(decision).toMatchObject({ outcome: "approved", input: { command: `${COMMAND} --dry-run` } });

  const changes = await changeSetOf(api, diffOf("src/tax.ts", "const rate = 0.2;\n", "const rate = 0.25;\n"));
  const { runs } = await api.send(
    "vat",
    { type: "message", text: "Done." },
    { type: "snapshot", tree: "t1", base: "t0", ...changes },
    { type: "run.idle", reason: "no_work", review: true },
  );
  await page.goto(`${server.url}/runs/${runs[0].id}?tab=changes`);
  await page.see(button("Send back"));
  await page.click('//*[@data-line][contains(., "0.25")]');
  await page.type(field("Your comment on line 1"), "Read it from the settings.");
  await look("comment");
  await page.click(button("Done"));
  await page.click(button("Send back"));
  await page.type(inSheet("//textarea"), "One\nTwo\nThree\nFour\nFive\nSix");
  // As iOS reports its keyboard: the visible part shrinks, and the page does not.
  await page.evaluate(`Object.defineProperty(visualViewport, "height", { value: innerHeight - ${KEYBOARD_PX} })
    .dispatchEvent(new Event("resize"))`);
  await page.see(inSheet(button("Send back")));
  await look("send-back");
  const below = 'innerHeight - document.querySelector("dialog[open] fieldset").getBoundingClientRect().bottom';
  expect(await page.evaluate(below)).toBeGreaterThanOrEqual(KEYBOARD_PX);
  await page.click(inSheet(button("Send back")));
  const steer = await until(async () => (await api.agent.get("directives?run=vat")).body.items[0], "the directive");
  expect(steer.text).toContain("src/tax.ts:1\n> const rate = 0.25;\nRead it from the settings.");

  const waiting = await api.ask("deploy", { title: "Still there?" });
  await page.goto(server.url);
  const kept = 'navigator.serviceWorker.controller && caches.match("/last-known").then((copy) => copy?.text())';
  await until(async () => (await page.evaluate(kept))?.includes("Still there?"), "the copy");
  await server.stop();
  await page.see(text("Offline"));
  await page.goto(server.url);
  await page.see(text("This is the last known Now screen"));
  await look("offline");
  await server.start();
  await page.click(button("Approve"));
  await until(async () => (await api.request(waiting.id)).decision, "the decision after the outage");
  await look("recovered");
});
