import { expect, onTestFinished, test } from "vitest";
import { apiOf } from "../support/api";
import { axeViolations, launchBrowser, openSignedIn, see, sidewaysScroll } from "../support/browser";
import { startServerAt } from "../support/clock";

const HOUR = 3_600_000;
const bash = (command: string) => ({ title: `Run ${command}?`, action: { tool: "Bash", input: { command } } });

/** Hours of work, then hours of waiting for each approval. */
const WEEK = [
  { work: 5, waits: { "npm install": 2 } },
  { work: 6, waits: { "npm install": 3, "git push origin main": 2 } },
  { work: 4, waits: { "npm install && ./setup.sh": 3 } },
  { work: 7, waits: { "npm install": 1 } },
  { work: 3, waits: { "npm install": 4, "git push origin main": 3 } },
  { work: 6, waits: {} },
];

test("Insights names the costly approval, and its rule answers the next one with no person", async () => {
  const start = Date.now() - 6.5 * 24 * HOUR;
  const server = await startServerAt(start);
  onTestFinished(server.dispose);
  const api = apiOf(server.url);
  for (const [day, { work, waits }] of WEEK.entries()) {
    const run = `day-${day}`;
    server.setClock(start + day * 24 * HOUR);
    await api.send(run, { type: "run.started", quietSeconds: 86_400 });
    server.pass(work * HOUR);
    await api.send(run, { type: "message", text: "Nearly there." });
    for (const [command, hours] of Object.entries(waits)) {
      const { id } = await api.ask(run, bash(command));
      server.pass(hours * HOUR);
      await api.decide(id);
    }
    await api.send(run, { type: "run.finished", outcome: "succeeded" });
  }
  server.setClock(Date.now() - HOUR);
  const waiting = await api.ask("today", bash("npm install"));
  server.setClock(Date.now());

  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const { page, errors } = await openSignedIn(browser, server.url);
  const fitsAPhone = async () => expect([await sidewaysScroll(page), await axeViolations(page)]).toEqual([0, []]);

  await page.goto("/insights");
  await see(page.getByRole("heading", { level: 1 })).toHaveText(
    "Agents worked 31 h and waited 19 h this week; 11 h of that was approval for npm install.",
  );
  const chained = page.getByRole("listitem").filter({ hasText: "setup.sh" });
  await see(chained).toContainText("3 h");
  const draftForLine = await chained.getByRole("link", { name: "Draft a rule" }).getAttribute("href");
  await fitsAPhone();

  await page.getByRole("link", { name: "Draft a rule" }).first().click();
  await see(page.getByLabel("Command")).toHaveValue("npm install");
  await see(page.getByText("It would have answered 5 of 8 requests and saved 11 h.")).toBeVisible();
  await see(page.getByText("Nobody answered any of them differently.")).toBeVisible();
  await fitsAPhone();
  await page.getByRole("button", { name: "Save and approve this request" }).click();
  await see(page.getByText("The waiting request was approved.")).toBeVisible();
  await fitsAPhone();

  const byRule = { outcome: "approved", by: { kind: "rule", name: "Allow npm install" } };
  expect((await api.request(waiting.id)).decision).toMatchObject(byRule);
  expect((await api.ask("tomorrow", bash("npm install"))).decision).toMatchObject(byRule);
  expect((await api.ask("tomorrow", bash("npm install && ./setup.sh"))).status).toBe("pending");
  await see(page.getByText("Answered 2 requests")).toBeVisible();

  await page.getByRole("button", { name: "Revoke", exact: true }).click();
  await page.getByRole("button", { name: "Revoke rule" }).click();
  await see(page.getByText("Every approval waits for a person")).toBeVisible();
  expect((await api.ask("later", bash("npm install"))).status).toBe("pending");

  await page.goto(String(draftForLine));
  await see(page.getByLabel("Command 2")).toHaveValue("./setup.sh");
  await see(page.getByRole("button", { name: "Save and approve 2 requests" })).toBeEnabled();
  await fitsAPhone();
  await page.getByRole("button", { name: "Save and approve 2 requests" }).click();
  await see(page.getByText("Saved 2 rules")).toBeVisible();
  expect((await api.ask("later", bash("./setup.sh 2>&1 && npm install"))).status).toBe("decided");
  expect(errors).toEqual([]);
});
