import { afterAll, expect, test } from "vitest";
import { AT_THE_TERMINAL, PROCESS_ENDED } from "@/lib/protocol/withdrawal";
import { apiOf, uniqueKey } from "../support/api";
import { axeViolations, launchBrowser, openSignedIn, see } from "../support/browser";
import { startServerAt } from "../support/clock";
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

test("a stuck card steers with the finding's message, pauses and stops", async () => {
  const key = uniqueKey();
  const step = { type: "tool.finished", tool: "Bash", input: { command: "make" }, output: "Error: no rule", ok: false };
  await api.send(key, ...Array(20).fill(step));
  await page.goto("/");
  await cardOf(key).getByRole("button", { name: "Steer" }).tap();
  await page.getByRole("dialog").getByRole("button", { name: "Send" }).tap();
  await cardOf(key).getByRole("button", { name: "Pause" }).tap();
  await see(cardOf(key).getByRole("button", { name: "Resume" })).toBeVisible();
  await cardOf(key).getByRole("button", { name: "Stop" }).tap();
  await page.getByRole("button", { name: "Stop the run" }).tap();
  await see(cardOf(key)).toContainText("Stop queued");
  expect(await queued(key)).toMatchObject([
    { text: expect.stringContaining("make") },
    { kind: "pause" },
    { kind: "stop" },
  ]);

  await api.send("traced", ...Array(20).fill({ ...step, source: "otlp" }));
  await see(cardOf("traced")).toContainText("these may never reach it");
  await see(cardOf(key)).not.toContainText("these may never reach it");
});

test("an agent whose turn has ended takes a reply, where its harness can", async () => {
  const [claude, gemini] = [uniqueKey(), uniqueKey()];
  const idle = { type: "run.idle", reason: "needs_person", message: "Shall I proceed?" };
  await api.send(claude, { type: "run.started", harness: "claude-code" }, idle);
  await api.send(gemini, { type: "run.started", harness: "gemini" }, idle);
  await page.goto("/");
  await see(cardOf(gemini)).toContainText("Reply at the terminal");
  await cardOf(claude).getByRole("button", { name: "Reply" }).tap();
  await cardOf(claude).getByLabel("Message for the agent").fill("Yes, go on");
  await cardOf(claude).getByRole("button", { name: "Send" }).tap();
  await see(cardOf(claude)).toContainText("Steer queued");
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
  await page.goto(other.url);
  await see(page.getByText("This is for bbbbbbb. The checks last passed on aaaaaaa1234.")).toBeVisible();
  await page.getByRole("link", { name: "Always allow this" }).tap();
  await see(page).toHaveURL(`/settings/rules/new?request=${other.id}`);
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
  // Early enough for a sweep to find the server awake before the start is due.
  server.setClock(Date.parse(dueAt) - 9000);
  await page.goto("/");
  await see(page.getByText("nightly did not start")).toBeVisible();
  await page.getByRole("button", { name: "Dismiss" }).tap();
  await see(page.getByText("Missed start")).toHaveCount(0);
  expect(errors).toEqual([]);
});
