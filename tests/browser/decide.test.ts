import { afterAll, afterEach, expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { launchBrowser, openSignedIn, see, sidewaysScroll } from "../support/browser";
import { addProject } from "../support/people";
import { OWNER } from "../support/server";
import { api, shared } from "../support/shared";

const browser = await launchBrowser();
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
afterAll(() => browser.close());

const phone = () => openSignedIn(browser, shared.url);
const askToRun = (command: string, more = {}, through = api) =>
  through.ask(uniqueKey(), { title: uniqueKey("Run"), action: { tool: "Bash", input: { command } }, ...more });

test("a double tap makes one decision, and a second device is told who won", async () => {
  const { id, run } = await askToRun("git push");
  const [first, second] = await Promise.all([phone(), phone()]);
  await second.page.route(/\/api\/(health|v1\/stream)/, (route) => route.abort());
  await Promise.all([first.page.goto(`/requests/${id}`), second.page.goto(`/requests/${id}`)]);
  await first.page.getByRole("button", { name: "Approve" }).dblclick();
  await see(first.page.getByText("Not delivered yet")).toBeVisible();
  await second.page.getByRole("button", { name: "Reject" }).tap();
  await see(second.page.getByText(/Yours was not recorded/)).toContainText(`${OWNER.email} has already approved`);
  await api.send(run, { type: "receipt", of: id });
  await see(first.page.getByText("Delivered", { exact: true })).toBeVisible();
  expect((await api.request(id)).decision.outcome).toBe("approved");
  expect(first.errors).toEqual([]);
});

test("a note outlasts a failed send and a reload, and goes out with an edited command", async () => {
  const { id } = await askToRun("git push origin main", { editable: true });
  const { page } = await phone();
  await page.goto(`/requests/${id}`);
  await see(page.getByRole("button", { name: "Approve" })).toBeEnabled();
  await page.getByLabel("Note for the agent").fill("Use a branch");
  await page.context().setOffline(true);
  await page.getByRole("button", { name: "Approve" }).tap();
  await see(page.getByText("Loopwatch did not answer")).toBeVisible();
  await see(page.getByText(/^Offline/)).toBeVisible();
  await see(page.getByText("Your decision may not have been recorded")).toBeVisible();
  await see(page.getByText(/Recorded/)).toHaveCount(0);
  await page.context().setOffline(false);
  await page.reload();
  await page.getByRole("button", { name: "Edit" }).tap();
  await page.getByLabel("command").fill("git push origin fix");
  await page.getByRole("dialog").getByRole("button", { name: "Approve" }).tap();
  await see(page.getByText("Approved with edits")).toBeVisible();
  expect((await api.request(id)).decision).toMatchObject({
    note: "Use a branch",
    input: { command: "git push origin fix" },
  });
});

test("Now approves only what it shows whole, and a destructive action in two steps", async () => {
  // In a project of its own, since another file's request would move the card and so hold its buttons.
  const own = await addProject(shared.url);
  const ask = (command: string, more = {}) => askToRun(command, more, own);
  const [long, destructive] = [await ask("echo hello\n".repeat(30)), await ask("rm -rf build")];
  const elsewhere = await ask("", { action: { tool: "production_ssh", input: { command: "ls" } } });
  const linked = await ask("", { action: undefined, context: "Pay [the invoice](https://example.com/other)" });
  const { page } = await phone();
  await page.goto(`/?project=${own.project}`);
  await see(page.getByRole("article", { name: elsewhere.title })).toContainText("production_ssh");
  await see(page.getByRole("article", { name: linked.title }).getByRole("link", { name: "Review" })).toBeVisible();
  await see(page.getByRole("article", { name: long.title }).getByRole("link", { name: "Review" })).toBeVisible();
  await see(page.getByRole("article", { name: long.title }).getByRole("button")).toHaveCount(0);
  const card = page.getByRole("article", { name: destructive.title });
  await see(card).toContainText("Looks destructive: it deletes files");
  await card.getByRole("button", { name: "Approve…" }).tap();
  expect((await own.request(destructive.id)).status).toBe("pending");
  await page.getByRole("button", { name: "Yes, approve" }).tap();
  await see(card).toContainText("Recorded");
});

// A card that leaves below moves nothing on the page, but the shorter page scrolls.
test.each(["above", "below"])("buttons that a card leaving %s has moved cannot be pressed at once", async (where) => {
  const own = await addProject(shared.url);
  const ask = (title: string) =>
    own.ask(title, { title, action: { tool: "Bash", input: { command: `ls ${title}\n`.repeat(8) } } });
  const [above, middle, below] = [await ask("One"), await ask("Two"), await ask("Three")];
  const leaving = where === "above" ? above : below;
  const { page } = await phone();
  await page.goto(`/?project=${own.project}`);
  const approve = page.getByRole("article", { name: middle.title }).getByRole("button", { name: "Approve" });
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  await see(approve).toBeEnabled();
  await approve.evaluate((button) => {
    const note = () => button.matches(":disabled") && button.setAttribute("data-was-held", "");
    new MutationObserver(note).observe(button.closest("fieldset") as Node, { attributes: true });
    // Made after the guard's own observer, and so called after it, but before anything is painted.
    const cards = () => document.querySelectorAll("[role=article]").length;
    const leaving = new MutationObserver(() => {
      if (cards() === 3) return;
      button.setAttribute("data-live-when-moved", `${!button.matches(":disabled")}`);
      leaving.disconnect();
    });
    leaving.observe(document.body, { childList: true, subtree: true });
  });
  await api.owner.delete(`runs/${leaving.runId}`);
  await see(page.getByRole("article", { name: leaving.title })).toHaveCount(0);
  await see(approve).toHaveAttribute("data-was-held");
  await see(approve).toHaveAttribute("data-live-when-moved", "false");
  await see(approve).toBeEnabled();
});

test("whatever an agent sends is shown as text", async () => {
  const { id, run, runId } = await askToRun("ls \u202etxt.exe\u200b", {
    title: `<b>bold</b> ${"長".repeat(100)}${"x".repeat(200)}`,
    context:
      "<img src=x onerror=alert(1)>\n\n![a](/remote.png) [b](javascript:alert(1)) \u001b[31mred\u001b[0m\n\n|a|\n|-:|\n|1|",
    evidence: [{ label: "c", url: "javascript:alert(1)" }],
  });
  const output = `\u001b[31m<script>alert(1)</script>${"y".repeat(5000)}`;
  await api.send(run, { type: "tool.finished", tool: "Bash", input: { command: "z".repeat(300) }, output, ok: false });
  const { page, errors } = await phone();
  await page.setViewportSize({ width: 320, height: 640 });
  for (const path of ["/", `/runs/${runId}`, `/runs/${runId}?tab=activity`, `/requests/${id}`]) {
    await page.goto(path);
    await see(page.locator('main :is(img:not([src^="/api/"]), b, script, [href^="javascript"])')).toHaveCount(0);
    expect(await page.locator("main").textContent()).not.toContain("[31m");
    expect(await sidewaysScroll(page), path).toBe(0);
  }
  await see(page.getByText("ls ⟨U+202E⟩txt.exe⟨U+200B⟩")).toBeVisible();
  await see(page.getByText("<img src=x onerror=alert(1)>")).toBeVisible();
  expect(errors).toEqual([]);
});

test("a stuck run shows its evidence, takes a steer, and can be called not stuck", async () => {
  const key = uniqueKey();
  const step = { type: "tool.finished", tool: "Bash", input: { command: "make" }, output: "Error: no rule", ok: false };
  const { runs } = await api.send(key, ...Array(70).fill(step));
  const { page } = await phone();
  const openSummary = () => page.getByRole("link", { name: "Summary" }).tap();
  await page.goto(`/runs/${runs[0].id}?show=all#timeline`);
  await see(page.getByText("× 60, failing")).toBeVisible();
  await page.getByRole("link", { name: "Older" }).tap();
  await see(page.getByText("× 10, failing")).toBeVisible();
  await openSummary();
  await page
    .getByRole("link", { name: /See the evidence/ })
    .first()
    .tap();
  await see(page.getByRole("heading", { name: "The finding's evidence" })).toBeVisible();
  await openSummary();
  await see(page.getByRole("button", { name: "Not stuck" }).first()).toBeVisible();
  await page.getByRole("button", { name: "Steer" }).tap();
  await see(page.getByLabel("Message for the agent")).not.toBeEmpty();
  await page.getByRole("button", { name: "Send" }).tap();
  await see(page.getByText("Steer queued")).toBeVisible();
  const [directive] = (await api.agent.get(`directives?run=${key}`)).body.items;
  await api.send(key, { type: "receipt", of: directive.id, applied: false });
  await see(page.getByText("Steer declined")).toBeVisible();
  await page.getByRole("button", { name: "Not stuck" }).first().tap();
  await see(page.locator("header")).not.toContainText("Stuck");
  await page.getByRole("link", { name: "Activity" }).tap();
  await page.getByText("Earlier findings").tap();
  await see(page.getByText("Dismissed as not stuck").first()).toBeVisible();
});
