import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { axeViolations, launchBrowser, openSignedIn, PHONE, see, sidewaysScroll } from "../support/browser";
import { sendFamily, sendGraphRun, sendShippedRun } from "../support/past-runs";
import { addPerson, addProject } from "../support/people";
import { shared } from "../support/shared";

const [browser, own] = await Promise.all([launchBrowser(), addProject(shared.url)]);
afterAll(() => browser.close());
const shipped = await sendShippedRun(own, "shipped");
const graph = await sendGraphRun(own, "graph");
const family = await sendFamily(own, "family");

test("filters go into the address, outlast a reload, and carry over to the CSV and the decisions", async () => {
  const { page } = await openSignedIn(browser, shared.url, { ...PHONE, timezoneId: "Asia/Tokyo" });
  await page.goto(`/history?project=${own.project}`);
  await page.getByRole("button", { name: "Filters" }).tap();
  await page.getByLabel("Harness").selectOption("codex");
  await page.getByLabel("From", { exact: true }).fill("2024-03-02");
  await page.getByRole("button", { name: "Apply" }).tap();
  await see(page).toHaveURL(/harness=codex&from=2024-03-01T15/);
  await page.getByRole("searchbox").fill("push");
  await page.getByRole("button", { name: "Find" }).tap();
  await see(page).toHaveURL(/q=push/);
  await page.reload();
  await see(page.getByRole("link", { name: "Remove From 2024-03-02" })).toBeVisible();
  await see(page.locator("[data-item]")).toHaveText([/Fix the login redirect/]);
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "CSV" }).tap()]);
  expect(
    readFileSync(await file.path(), "utf8")
      .trim()
      .split("\r\n"),
  ).toHaveLength(2);

  // As an installed iOS app, whose first share comes too long after the tap.
  await page.evaluate(() => {
    let tries = 0;
    async function share({ files = [] }: ShareData) {
      if (tries++ === 0) throw new DOMException("No tap", "NotAllowedError");
      document.body.dataset.shared = `${files[0]?.name} ${await files[0]?.text()}`;
    }
    Object.defineProperty(Object.assign(navigator, { share, standalone: true }), "userAgent", { value: "iPhone" });
  });
  let downloads = 0;
  page.on("download", () => downloads++);
  await page.getByRole("link", { name: "CSV" }).tap();
  await page.getByRole("button", { name: "Save or share" }).tap();
  await see(page.locator("body")).toHaveAttribute("data-shared", /^loopwatch-runs\.csv .*Fix the login redirect/s);
  expect(downloads).toBe(0);
  await page.getByRole("link", { name: "Decisions" }).tap();
  await see(page.locator("[data-item]")).toHaveText([/Approved by .*git push origin/]);
  await page.goto("/history?from=never");
  await see(page.getByText("cannot be read")).toBeVisible();
  await page.close();
});

test("a reviewer audits a run, marks its pass as wrong and sets a limit; the owner mutes and deletes it", async () => {
  const key = uniqueKey();
  const elsewhere = await addProject(shared.url);
  const id = await sendShippedRun(elsewhere, key);
  const { page } = await openSignedIn(browser, shared.url);
  await page.goto(`/runs/${id}`);
  const openTab = (name: string) => page.getByRole("navigation", { name: "Run" }).getByRole("link", { name }).tap();
  await see(page.getByText("0fedcba is not the last verified commit")).toBeVisible();
  await openTab("Activity");
  await page.locator("summary", { hasText: "Decisions" }).tap();
  await see(page.getByText("0fedcba is not the last verified commit")).toBeVisible();
  await page.locator("summary", { hasText: "Schön" }).first().tap();
  await see(page.getByText("Verified: 20 tests pass")).toBeVisible();

  await page.goto("about:blank");
  await page.goto(`/runs/${id}#progress`);
  await see(page.locator("#progress").getByText("Verified", { exact: true })).toBeVisible();
  await page.getByRole("button", { name: "Mark as wrong" }).tap();
  await page.getByLabel("Why is it wrong?").fill("Another branch");
  await page.getByRole("button", { name: "Mark it as wrong" }).tap();
  await see(page.getByText("Round 4 passed, marked as wrong")).toBeVisible();
  await see(page.locator("#progress").getByText("Verified", { exact: true })).toHaveCount(0);

  await openTab("Summary");
  await page.locator("summary", { hasText: "Details" }).tap();
  await see(page.getByText("The limit of $5.00 cannot hold")).toBeVisible();
  await see(page.getByText("1 compaction")).toBeVisible();
  await page.getByRole("button", { name: "Change limits" }).tap();
  await page.getByLabel("Tokens").fill("2000000");
  await page.getByRole("button", { name: "Save the limits" }).tap();
  await see(page.getByText("of 2M")).toBeVisible();
  expect((await elsewhere.run(key)).limits).toEqual({ costUsd: 5, tokens: 2_000_000 });

  await page.getByRole("button", { name: "Mute" }).tap();
  await see(page.getByRole("button", { name: "Unmute" })).toBeVisible();
  await page.getByRole("button", { name: "Delete run" }).tap();
  await page.getByRole("button", { name: "Delete the run" }).tap();
  await see(page).toHaveURL("/");
  expect(await elsewhere.run(key)).toBeUndefined();
  await page.close();
});

test("a reply to an agent whose turn has ended is queued, then shown as not supported", async () => {
  const key = uniqueKey();
  const ended = [
    { type: "message", text: "Shall I go on?" },
    { type: "run.idle", reason: "needs_person" },
  ];
  const { runs } = await own.send(key, ...ended);
  const { page } = await openSignedIn(browser, shared.url);
  await page.goto(`/runs/${runs[0].id}`);
  await page.getByRole("button", { name: "Reply" }).tap();
  await see(page.getByRole("dialog")).toContainText("Shall I go on?");
  await page.getByLabel("Message for the agent").fill("Yes");
  await page.getByRole("button", { name: "Send" }).tap();
  await see(page.getByText("Steer queued")).toBeVisible();
  const [{ id }] = (await own.agent.get(`directives?run=${key}`)).body.items;
  await own.send(key, { type: "receipt", of: id, applied: false, unsupported: true });
  await see(page.getByText("Steer not supported by this harness")).toBeVisible();
  await page.close();
});

test("the graph comes from the server, and a stuck grandchild shows once", async () => {
  const { page } = await openSignedIn(browser, shared.url, { ...PHONE, javaScriptEnabled: false });
  await page.goto(`/runs/${graph}`);
  const nodes = page.locator("#graph foreignObject");
  await see(nodes.filter({ hasText: "review" })).toContainText("Waiting");
  await see(nodes.filter({ hasText: "tests" })).toContainText("Passed");
  await see(nodes.filter({ hasText: "ship" })).toContainText("Not run");
  await see(page.locator("#graph")).toContainText("Went to implement 1 time, to ship never");
  await page.goto(`/runs/${family}`);
  await see(page.locator("[data-item]:not([href*=tab])")).toHaveText([
    /Port the/,
    /Build the driver.*Stuck/,
    /Read the schema.*Verified/,
  ]);
  await page.close();
});

test("a branch that works beside two bouncing nodes is not shown as stuck", async () => {
  const start = (node: string) => ({ type: "node.started", node });
  const visit = (node: string, ok: boolean) => [start(node), { type: "node.finished", node, ok }];
  const trips = Array.from({ length: 5 }, () => [...visit("coder", true), ...visit("reviewer", false)]);
  const { runs } = await own.send(uniqueKey(), start("docs"), ...trips.flat(), start("coder"));
  const { page } = await openSignedIn(browser, shared.url);
  await page.goto(`/runs/${runs[0].id}`);
  await see(page.locator("#graph foreignObject")).toHaveText([/docs.*Active/, /coder.*Stuck/, /reviewer.*Failed/]);
  await page.close();
});

test("a viewer gets no controls, and these screens fit and pass axe", async () => {
  const { page, errors } = await openSignedIn(browser, shared.url, PHONE, await addPerson(shared.url, "viewer"));
  await page.setViewportSize({ width: 320, height: 3000 });
  for (const path of [shipped, `${shipped}?tab=checks`, `${shipped}?tab=activity`, graph, family]
    .map((id) => `/runs/${id}`)
    .concat("/history/decisions?outcome=approved")) {
    await page.goto(path);
    await see(page.getByText("Live", { exact: true })).toBeVisible();
    await see(page.locator("button:disabled")).toHaveCount(0);
    await see(page.locator("button", { hasText: /Mark as|limits|Mute|Delete|Steer|Accept/ })).toHaveCount(0);
    expect.soft(await sidewaysScroll(page), path).toBe(0);
    expect.soft(await axeViolations(page), path).toEqual([]);
  }
  expect(errors).toEqual([]);
  await page.close();
});

test("an imported run keeps the History tab, and is not called active", async () => {
  const at = "2024-01-01T00:00:00Z";
  const own = await addProject(shared.url);
  await own.send("old", { type: "run.started", title: "Fix `tax`", source: "import", at });
  const { page } = await openSignedIn(browser, shared.url);
  await page.goto(`/history?project=${own.project}`);
  await page.getByRole("link", { name: /^Fix tax/ }).tap();
  await see(page.getByRole("heading", { level: 1 })).toHaveText("Fix tax");
  await see(page.locator("main header")).toContainText(/· \d+\sd\sago/);
  await see(page.locator("nav[aria-label=Main] [aria-current]")).toHaveText("History");
});

test("a run that lacks its decision is not called working, on its screen or in a row", async () => {
  const own = await addProject(shared.url);
  await own.send("parent", { type: "run.started" });
  await own.send("run", { type: "run.started", title: "Add tax", parent: "parent" });
  const { id } = await own.ask("run", { title: "Push?" });
  await own.decide(id);
  const { page } = await openSignedIn(browser, shared.url);
  const row = page.getByRole("link", { name: /^Add tax/ });
  for (const path of [`/runs/${(await own.run("parent")).id}`, `/history?project=${own.project}`]) {
    await page.goto(path);
    await see(row).toContainText("Decision not delivered");
    await see(row).not.toContainText(/working/i);
  }
  await row.tap();
  await see(page.getByRole("heading", { name: "Decided, but the agent does not have it" })).toBeVisible();
  await see(page.locator("main header")).toContainText("Decision not delivered");
  await own.send("run", { type: "receipt", of: id });
  await see(page.locator("main header")).toContainText("Working");
  await see(page.getByRole("link", { name: "Push?" })).toHaveCount(0);
  await page.close();
});

test("a run leads back to the list that it was opened from, with its filters", async () => {
  const own = await addProject(shared.url);
  await own.send("run", { type: "run.started", title: "Add tax" }, { type: "message", text: "On it." });
  const { page } = await openSignedIn(browser, shared.url);
  for (const [name, list] of [
    ["History", `/history?project=${own.project}&state=working`],
    ["Now", `/?project=${own.project}`],
  ]) {
    await page.goto(list);
    await page.getByRole("link", { name: /^Add tax/ }).tap();
    await page.getByRole("link", { name: "Activity" }).tap();
    await see(page).toHaveURL(/tab=activity/);
    await page.locator("main header").getByRole("link", { name }).tap();
    await see(page).toHaveURL(list);
  }
  await page.close();
});
