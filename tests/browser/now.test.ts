import { afterAll, expect, test } from "vitest";
import { AT_THE_TERMINAL, PROCESS_ENDED } from "@/lib/protocol/withdrawal";
import { apiOf, uniqueKey } from "../support/api";
import { exportOf } from "../support/audit";
import { axeViolations, launchBrowser, openSignedIn, see } from "../support/browser";
import { startServerAt } from "../support/clock";
import { sendNight } from "../support/night";
import { addProject } from "../support/people";
import { until } from "../support/process";

const [browser, server] = await Promise.all([launchBrowser(), startServerAt(Date.now())]);
const api = apiOf(server.url);
const { page, errors } = await openSignedIn(browser, server.url);
afterAll(async () => {
  await browser.close();
  await server.dispose();
});

const push = { tool: "Bash", input: { command: "git push" } };
const cardOf = (name: string) => page.getByRole("article", { name });
const rowOf = (title: string) => page.getByRole("link", { name: title });
const press = (name: string) => page.getByRole("button", { name, exact: true }).tap();
const queued = async (key: string) => (await api.agent.get(`directives?run=${key}`)).body.items;
const isAway = async (name: string) => (await api.agent.get(`host?name=${name}`)).body.away;

test("Away is switched for every host, for one, and by itself", async () => {
  for (const name of ["laptop", "tower"]) await api.agent.post("host", { name });
  await page.goto("/");
  await page.getByRole("switch").tap();
  await see(page.getByRole("switch")).toBeChecked();
  expect([await isAway("laptop"), await isAway("tower")]).toEqual([true, true]);

  await page.getByRole("button", { name: "Away, by machine" }).tap();
  const laptop = page.getByRole("group", { name: "laptop" });
  await laptop.getByRole("switch").tap();
  await see(page.getByText("On for 1 of 2 machines")).toBeVisible();
  await laptop.getByRole("combobox").selectOption("5");
  await see(laptop.getByRole("combobox")).toBeEnabled();
  await see(laptop.getByRole("combobox")).toHaveValue("5");
  expect(await axeViolations(page)).toEqual([]);
  expect(await isAway("laptop")).toBe(false);
  server.pass(6 * 60_000);
  expect(await isAway("laptop")).toBe(true);
  await page.reload();
  await see(page.getByRole("switch")).toBeChecked();
});

test("a prompt for the terminal takes no decision, and says when it was answered there", async () => {
  const { id, title } = await api.ask(uniqueKey(), { title: uniqueKey("Push"), action: push, terminalOnly: true });
  for (const path of [`/requests/${id}`, "/"]) {
    await page.goto(path);
    await see(page.getByText("Answer at the terminal")).toBeVisible();
    await see(page.getByRole("button", { name: /Approve|Reject/ })).toHaveCount(0);
  }
  expect((await api.owner.post(`requests/${id}/decision`, { outcome: "approved" })).status).toBe(422);
  await api.agent.delete(`requests/${id}?reason=${AT_THE_TERMINAL}`);
  await see(cardOf(title)).toContainText("Answered elsewhere");
});

test("a card says that its waiting process has died", async () => {
  const { id, title } = await api.ask(uniqueKey(), { title: uniqueKey("Push"), action: push });
  await api.agent.get(`requests/${id}?wait=1`);
  server.pass(120_000);
  await page.goto("/");
  await see(cardOf(title)).toContainText("The waiting process has died, or lost its connection");
  await api.agent.delete(`requests/${id}?reason=${PROCESS_ENDED}`);
  await see(cardOf(title)).toContainText("The waiting process has ended");
});

test("a stuck row opens its run, which steers with the finding's message, pauses and stops", async () => {
  const key = uniqueKey();
  const step = { type: "tool.finished", tool: "Bash", input: { command: "make" }, output: "Error: no rule", ok: false };
  await api.send(key, ...Array(20).fill(step));
  await page.goto("/");
  await see(rowOf(key)).toContainText("make");
  await rowOf(key).tap();
  await press("Steer");
  await press("Send");
  await press("Pause");
  await see(page.getByRole("button", { name: "Resume" })).toBeVisible();
  await see(page.getByText("these may never reach it")).toHaveCount(0);
  await press("Stop");
  await press("Stop the run");
  await see(page.getByRole("dialog")).toBeHidden();
  await page.goto("/");
  await see(rowOf(key)).toContainText("Stop queued");
  expect(await queued(key)).toMatchObject([
    { text: expect.stringContaining("make") },
    { kind: "pause" },
    { kind: "stop" },
  ]);

  await api.send("traced", ...Array(20).fill({ ...step, source: "otlp" }));
  await rowOf("traced").tap();
  await see(page.getByText("these may never reach it")).toBeVisible();
});

test("an agent whose turn has ended takes a reply, where its harness can", async () => {
  const [claude, gemini] = [uniqueKey(), uniqueKey()];
  const idle = { type: "run.idle", reason: "needs_person", message: "Shall I proceed?" };
  await api.send(claude, { type: "run.started", harness: "claude-code" }, idle);
  await api.send(gemini, { type: "run.started", harness: "gemini" }, idle);
  await page.goto("/");
  await see(rowOf(gemini)).toContainText("Reply at the terminal");
  await see(rowOf(claude)).toContainText("Shall I proceed?");
  await rowOf(claude).tap();
  await press("Reply");
  await page.getByLabel("Message for the agent").fill("Yes, go on");
  await press("Send");
  await see(page.getByRole("dialog")).toBeHidden();
  await page.goto("/");
  await see(rowOf(claude)).toContainText("Steer queued");
  expect(await queued(claude)).toMatchObject([{ kind: "steer", text: "Yes, go on" }]);
});

test("a limit set in Settings pauses a run, which is raised or stopped from Now", async () => {
  await page.goto("/settings/limits");
  await page.getByLabel("Cost").fill("10");
  await page.getByRole("switch", { name: "Keep going" }).check();
  await page.getByRole("button", { name: "Save" }).tap();
  await see(page.getByText("Saved.")).toBeVisible();
  const settings = (await api.owner.get("projects/default/settings")).body;
  expect(settings).toMatchObject({ limits: { costUsd: 10 }, keepGoing: true, pauseWhenStuck: false });

  const [raised, stopped] = [uniqueKey(), uniqueKey()];
  await api.send(raised, { type: "usage", costUsd: 10 });
  await api.send(stopped, { type: "usage", costUsd: 20 });
  await page.goto("/");
  await cardOf("limit to $15").getByRole("button", { name: "Raise and go on" }).tap();
  await until(async () => (await api.run(raised)).limits.costUsd === 15, "the higher limit");
  await see(cardOf("limit to $15").getByRole("button", { name: "Raise and go on" })).toBeHidden();
  await cardOf("limit to $30").getByRole("button", { name: "Stop…" }).tap();
  await page.getByRole("button", { name: "Stop the run" }).tap();
  await until(async () => (await queued(stopped)).at(-1).kind === "stop", "the stop");
});

test("an approval marks a commit that is not the verified one, and leads to a rule", async () => {
  const key = uniqueKey();
  const verdict = (ok: boolean, commit: string) => ({ type: "verdict", ok, commit });
  await api.send(key, verdict(true, "aaaaaaa1234"), verdict(false, "bbbbbbb"));
  const [same, other] = [
    await api.ask(key, { commit: "aaaaaaa" }),
    await api.ask(key, { commit: "bbbbbbb", action: push }),
  ];
  await page.goto(same.url);
  await see(page.getByText(/Not the verified commit|Always allow this/)).toHaveCount(0);
  await page.goto((await api.ask(key, { action: { tool: "Bash", input: { command: "rm -rf build" } } })).url);
  await see(page.getByText("Looks destructive")).toBeVisible();
  await see(page.getByText("Always allow this")).toHaveCount(0);
  await page.goto(other.url);
  await see(page.getByText("This is for bbbbbbb. The checks last passed on aaaaaaa1234.")).toBeVisible();
  await page.getByRole("link", { name: "Always allow this" }).tap();
  await see(page).toHaveURL(`/settings/rules/new?request=${other.id}`);
});

test("a night of 30 runs fits three screens, and Approve all decides just the requests that it showed", async () => {
  const own = await addProject(server.url);
  const { requests, askToInstall } = await sendNight(own);
  const [noted, taken] = requests;
  await page.goto(noted.url);
  await page.getByLabel("Note for the agent").fill("Pin it");
  await page.goto(`/?project=${own.project}`);
  await see(page.getByRole("heading", { level: 1 })).toHaveText("10 waiting, 3 stuck, 9 to review");
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBeLessThanOrEqual(3 * 844);
  await see(page.locator('main a[href^="/runs/"]')).toHaveCount(30);
  await see(page.getByRole("article")).toContainText("Pin it");
  expect(await axeViolations(page)).toEqual([]);

  const approve = page.getByRole("button", { name: /^Approve all/ });
  await see(approve).toBeEnabled();
  await page.evaluate(() => {
    const joined = new MutationObserver(() => {
      const button = [...document.querySelectorAll("button")].find((one) => one.textContent === "Approve all 11");
      if (!button) return;
      document.body.setAttribute("data-live-when-joined", `${!button.matches(":disabled")}`);
      joined.disconnect();
    });
    joined.observe(document.body, { childList: true, characterData: true, subtree: true });
  });
  requests.push(await askToInstall("joined"));
  await see(page.locator("body")).toHaveAttribute("data-live-when-joined", "false");

  // From here on the screen hears of nothing, as on a phone with a poor connection.
  await page.route(/\/api\/(health|v1\/stream)/, (route) => route.abort());
  await page.reload();
  await see(approve).toBeEnabled();
  const unseen = await askToInstall("unseen");
  await own.decide(taken.id, { outcome: "rejected" });
  await press("Approve all 11");
  const lost = page.getByRole("alert").filter({ hasText: "Yours was not recorded" });
  await see(lost).toContainText((await own.run(taken.run)).title);
  await see(page.getByRole("button", { name: "Approve", exact: true })).toBeVisible();
  const outcomes = await Promise.all(
    [...requests, unseen].map(async ({ id }) => (await own.request(id)).decision?.outcome),
  );
  expect(outcomes).toEqual(["approved", "rejected", ...Array(9).fill("approved"), undefined]);
  expect((await own.request(noted.id)).decision.note).toBe("Pin it");
  expect((await exportOf(server.url)).match(/One of 11 requests/g)).toHaveLength(10);
  await lost.getByRole("button", { name: "Dismiss" }).tap();
  await page.unrouteAll();
  errors.splice(0, Infinity, ...errors.filter((error) => !/ERR_FAILED|409/.test(error)));

  await own.decide(unseen.id);
  for (let n = 0; n < 40; n++) await own.ask("notes", { title: `Note ${n}`, blocking: false });
  await page.reload();
  await see(page.getByRole("heading", { name: "Stuck", exact: true })).toBeInViewport();
  await page.getByText("38 more requests").tap();
  await see(cardOf("Note 39")).toBeVisible();
});

test("the command for another machine carries a token that works", async () => {
  await page.goto("/settings/connect");
  await page.getByRole("link", { name: "Codex" }).tap();
  await page.getByRole("button", { name: "Make a token" }).tap();
  const command = await page.getByText(`loopwatch connect codex --url ${server.url} --token`).textContent();
  expect((await apiOf(server.url, command?.split(" ").at(-1)).agent.post("host", { name: "far" })).status).toBe(200);
  await see(page.getByText("far", { exact: true })).toBeVisible();
});

test("a missed start is on Now until it is dismissed", async () => {
  const schedule = { project: "default", task: "nightly", cron: "0 3 * * *", timeZone: "UTC", graceSeconds: 1 };
  const { dueAt } = (await api.owner.post("schedules", schedule)).body;
  // A jump of the clock is downtime, so it is held short of the start until a sweep has moved this probe on.
  const probe = (await api.owner.post("schedules", { ...schedule, task: "probe", cron: "* * * * *" })).body;
  server.holdClock(Date.parse(dueAt) - 1000);
  const listed = async () => (await api.owner.get("schedules")).body.items.find(({ id }) => id === probe.id);
  await until(async () => (await listed()).dueAt >= dueAt, "a sweep");
  await api.owner.delete(`schedules/${probe.id}`);
  server.holdClock(Date.parse(dueAt) + 2000);
  await page.goto("/");
  await see(page.getByText("nightly did not start")).toBeVisible();
  await page.getByRole("button", { name: "Dismiss" }).tap();
  await see(page.getByText("Missed start")).toHaveCount(0);
  expect(errors).toEqual([]);
});
