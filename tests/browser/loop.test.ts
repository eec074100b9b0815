import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { fillAccount, launchBrowser, openPage, openSignedIn, PHONE, see } from "../support/browser";
import { CLI, end, isolatedEnv, ROOT, removeFolder, tempFolder, until } from "../support/process";
import { AGENT_TOKEN } from "../support/server";
import { shared } from "../support/shared";

const HINT = "Prices are in cents: round to a whole number.";

/** Mends one fault in each of its first attempts. The last it mends only once its feedback holds the hint. */
const AGENT = `import fs from "node:fs";
const feedback = fs.existsSync(process.env.LOOPWATCH_FEEDBACK ?? "") ? fs.readFileSync(process.env.LOOPWATCH_FEEDBACK, "utf8") : "";
let source = fs.readFileSync("cart.ts", "utf8");
if (feedback.includes(${JSON.stringify(HINT)})) source = source.replace("Math.floor", "Math.round");
else if (feedback) source = source.replace("a - b", "a + b").replace(": string =", ": number =");
fs.writeFileSync("cart.ts", source);`;

const FILES = {
  "package.json": '{ "type": "module" }',
  "tsconfig.json":
    '{ "compilerOptions": { "strict": true, "outDir": "out", "lib": ["es2022"], "types": [] }, "files": ["cart.ts"] }',
  "cart.ts": `export const rate: string = 19;
export const add = (a: number, b: number) => a - b;
export const tax = (cents: number) => Math.floor(cents * 0.19);`,
  "cart.test.js": `import assert from "node:assert";
import test from "node:test";
import { add, tax } from "./out/cart.js";
test("adds", () => assert.equal(add(1, 2), 3));
test("rounds tax", () => assert.equal(tax(999), 190));`,
  "agent.js": AGENT,
};

test("a loop that stalls is unblocked from a phone, with a hint", async () => {
  const folder = tempFolder("loop");
  for (const [name, text] of Object.entries(FILES)) fs.writeFileSync(path.join(folder, name), text);
  const tsc = JSON.stringify(path.join(ROOT, "node_modules", ".bin", "tsc"));
  const checks = ["--check", `types=${tsc}`, "--check", "tests=node --test cart.test.js"];
  const loop = spawn(process.execPath, [CLI, "loop", ...checks, "--attempts", "6", "--", "node", "agent.js"], {
    cwd: folder,
    env: { ...isolatedEnv(folder), LOOPWATCH_URL: shared.url, LOOPWATCH_TOKEN: AGENT_TOKEN },
    stdio: "ignore",
  });
  const browser = await launchBrowser();
  onTestFinished(async () => {
    await end(loop, "SIGTERM");
    await browser.close();
    removeFolder(folder);
  });
  const { page, errors } = await openPage(browser, shared.url);
  await page.goto("/");
  await fillAccount(page, "Sign in");

  const card = page.getByRole("article", { name: /Still failing after 6 attempts/ });
  await see(card).toContainText(/Flat.*1 test/);
  await see(card).toContainText("Stuck");
  await card.getByRole("link", { name: "Answer" }).tap();
  await page.getByLabel("Or answer in your own words").fill(HINT);
  await page.getByRole("button", { name: "Send answer" }).tap();

  await see(page.getByRole("list", { name: "Delivery" }).getByRole("listitem")).toHaveText([
    /^Delivered, and the agent resumed/,
  ]);
  await until(() => loop.exitCode !== null, "the loop to end");
  expect(loop.exitCode).toBe(0);
  await page.locator('a[href^="/runs/"]').tap();
  await see(page.locator("header")).toContainText("Verified");
  await page.getByRole("link", { name: "Checks", exact: true }).tap();
  await see(page.getByRole("row", { name: /^tests/ }).getByRole("cell")).toHaveText([
    /2 failed/,
    ...Array(5).fill(/1 failed/),
    /passed/,
  ]);
  expect(errors).toEqual([]);
});

test("a loop that is out of quota says until when in the reader's time, and goes on at Try now", async () => {
  const folder = tempFolder("loop");
  // Always some hours ahead, and half past in Kolkata.
  const hour = (new Date().getUTCHours() + 3) % 24;
  const limit = `You've hit your limit · resets ${hour}:00 (UTC)`;
  const agent = ["sh", "-c", `[ -e tried ] || { touch tried; echo "${limit}"; exit 1; }`];
  const loop = spawn(process.execPath, [CLI, "loop", "--title", "Overnight", "--check", "a=true", "--", ...agent], {
    cwd: folder,
    env: { ...isolatedEnv(folder), LOOPWATCH_URL: shared.url, LOOPWATCH_TOKEN: AGENT_TOKEN },
    stdio: "ignore",
  });
  const browser = await launchBrowser();
  onTestFinished(async () => {
    await end(loop, "SIGTERM");
    await browser.close();
    removeFolder(folder);
  });
  const { page, errors } = await openSignedIn(browser, shared.url, {
    ...PHONE,
    locale: "en-GB",
    timezoneId: "Asia/Kolkata",
  });
  await page.goto("/");
  const status = new RegExp(`Out of quota until (.*, )?0?${(hour + 5) % 24}:30`);
  const row = page.getByRole("link", { name: /^Overnight/ });
  await see(row).toContainText(status);
  await row.tap();
  const tryNow = page.getByRole("button", { name: "Try now" });
  await see(tryNow).toBeVisible();
  await see(page.getByText(status).first()).toBeVisible();
  await tryNow.tap();
  await until(() => loop.exitCode !== null);
  expect([loop.exitCode, errors]).toEqual([0, []]);
});
