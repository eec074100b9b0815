import { afterAll, expect, test } from "vitest";
import { axeViolations, launchBrowser, openSignedIn, see, sidewaysScroll } from "../support/browser";
import { addProject } from "../support/people";
import { shared } from "../support/shared";

const browser = await launchBrowser();
afterAll(() => browser.close());

const snapshot = (tree: string) => ({ type: "snapshot", tree, files: [{ path: "cart.ts", added: 2, removed: 1 }] });
const idle = { type: "run.idle", reason: "no_work" };

test("Accept opens the next run, a stale one is refused with its draft kept, and Send back offers to resume", async () => {
  const own = await addProject(shared.url);
  const start = (title: string) => ({ type: "run.started", title, harness: "codex", unattended: true });
  await own.send("one", start("Coupons"), snapshot("a"), idle);
  await own.send("two", start("Totals"), snapshot("b"), idle);
  const { page } = await openSignedIn(browser, shared.url);
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  await page.route(/\/api\/(health|v1\/stream)/, (route) => route.abort());
  await page.goto(`/?project=${own.project}`);
  await page.goto(`/runs/${(await own.run("one")).id}`);
  await see(page.getByRole("link", { name: /^1 of 2/ })).toBeVisible();
  await page.evaluate(() => {
    const arrival = new MutationObserver(() => {
      if (document.querySelector("h1")?.textContent !== "Totals") return;
      document.body.dataset.held = `${document.querySelector("[data-focus-key=a]")?.matches(":disabled")}`;
      arrival.disconnect();
    });
    arrival.observe(document.body, { childList: true, characterData: true, subtree: true });
  });
  await button("Accept").dblclick();
  await see(page.locator("body")).toHaveAttribute("data-held", "true");
  expect((await own.run("one")).review).toMatchObject({ status: "accepted", tree: "a" });
  expect((await own.run("two")).review.status).toBe("ready");

  await button("Send back").tap();
  await page.getByLabel("What should the agent change?").fill("Round once");
  await button("Close").tap();
  await button("Accept").tap();
  await see(page.getByRole("dialog")).toContainText("The agent will not get your note");
  await own.send("two", snapshot("c"), { type: "run.finished", outcome: "succeeded" });
  await button("Accept anyway").tap();
  await see(page.getByText(/Your review was not recorded/)).toContainText("The work has changed");
  expect((await own.run("two")).review).toMatchObject({ status: "ready", tree: "c" });

  await page.getByRole("link", { name: "See the changes" }).tap();
  await button("Send back").tap();
  await see(page.getByText(/Your review was not recorded/)).toBeVisible();
  await see(page.getByLabel("What should the agent change?")).toHaveValue("Round once");
  await page.getByRole("dialog").getByRole("button", { name: "Send back" }).tap();
  await see(page.getByText("loopwatch resume two")).toBeVisible();
  await see(page.getByRole("list", { name: "Delivery" })).toContainText(/Recorded.*Not delivered yet/);
  await see(page.getByText(/Your review was not recorded/)).toHaveCount(0);
  await see(page.getByRole("link", { name: "Back to Now" })).toHaveAttribute("href", `/?project=${own.project}`);
  expect((await own.run("two")).review).toMatchObject({ status: "sent_back", tree: "c", note: "Round once" });
  expect(await sidewaysScroll(page)).toBe(0);
  expect(await axeViolations(page)).toEqual([]);
});

test("a review with no reply is said, is not sent twice, and is not withdrawn in silence", async () => {
  const own = await addProject(shared.url);
  await own.send("vat", { type: "run.started", harness: "codex", unattended: true }, snapshot("a"));
  const { page } = await openSignedIn(browser, shared.url);
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  await page.route(/\/api\/(health|v1\/stream)/, (route) => route.abort());
  await page.route("**/review", (route) => route.fetch().then(() => route.abort()));
  await page.goto(`/runs/${(await own.run("vat")).id}`);
  await button("Send back").tap();
  await page.getByLabel("What should the agent change?").fill("Round once");
  await page.getByRole("dialog").getByRole("button", { name: "Send back" }).tap();
  await see(page.getByText(/Your review may not have been recorded/)).toBeVisible();

  await own.send("vat", { type: "message", text: "Done." }, { type: "run.finished", outcome: "succeeded" });
  await page.reload();
  await see(page.getByText(/sent back is not delivered yet/)).toBeVisible();
  await see(page.getByText("loopwatch resume vat")).toBeVisible();
  await button("Accept").tap();
  await see(page.getByRole("dialog")).toContainText("Accepting withdraws it");
  await see(page.getByRole("dialog")).not.toContainText("your note");
  await see(page.getByText(/Your review may not/)).toHaveCount(0);
});
