import { afterAll, afterEach, expect, test } from "vitest";
import { escalation } from "@/cli/loop/escalate";
import { axeViolations, launchBrowser, openSignedIn, see } from "../support/browser";
import { addProject } from "../support/people";
import { until } from "../support/process";
import { api, shared } from "../support/shared";

const browser = await launchBrowser();
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
afterAll(() => browser.close());

async function start() {
  const [own, opened] = await Promise.all([addProject(shared.url), openSignedIn(browser, shared.url)]);
  return { own, ...opened, now: `/?project=${own.project}` };
}
const deploy = {
  title: "Deploy?",
  editable: true,
  action: { tool: "Bash", input: { command: "deploy --env production" } },
};
const decisionOf = (id: string) => until(async () => (await api.request(id)).decision, "the decision");

test.each(["the bar", "the keyboard", "the Now card"])(
  "an edit and a note are shown, and sent from %s",
  async (from) => {
    const { own, page, errors, now } = await start();
    const { id } = await own.ask("run", deploy);
    await page.goto(now);
    await page.getByRole("link", { name: "Deploy?" }).tap();
    await page.getByRole("button", { name: "Edit" }).tap();
    await page.getByLabel("command").fill(" ");
    await see(page.getByRole("dialog").getByRole("alert")).toContainText("leaves “command” empty");
    await see(page.getByRole("dialog").getByRole("button", { name: "Approve" })).toBeDisabled();
    await page.getByLabel("command").fill("deploy --env staging");
    await page.getByRole("button", { name: "Close" }).tap();
    await page.getByLabel("Note for the agent").fill("Staging first");
    if (from === "the Now card") {
      await page.locator("header").getByRole("link", { name: "Now" }).tap();
      await see(page).toHaveURL(now);
      await see(page.getByRole("article")).toContainText("With your note: Staging first");
    }
    await page.reload();
    await see(page.getByText("deploy --env staging")).toBeVisible();
    await see(page.getByText("deploy --env production")).toBeHidden();
    const approve = page.getByRole("button", { name: "Approve" });
    await see(approve).toBeEnabled();
    if (from === "the keyboard") for (const key of ["a", "Enter"]) await page.keyboard.press(key);
    else await approve.tap();
    expect(await decisionOf(id)).toMatchObject({ note: "Staging first", input: { command: "deploy --env staging" } });
    await see(page.getByText("Recorded")).toBeVisible();
    await see(page.getByText("was not sent")).toHaveCount(0);
    expect(errors).toEqual([]);
  },
);

test("a note goes with Reject on the Now card of another tab, and a lost reply is followed up", async () => {
  const { own, page, now } = await start();
  const { id } = await own.ask("run", deploy);
  const other = await page.context().newPage();
  await Promise.all([page.goto(now), other.goto(`/requests/${id}`)]);
  await other.getByLabel("Note for the agent").fill("Not today");
  await see(page.getByRole("article")).toContainText("With your note: Not today");
  await page.route(
    "**/decision",
    async (route) => {
      await see(page.getByRole("button", { name: "Sending…" })).toBeVisible();
      await route.fetch();
      await route.abort();
    },
    { times: 1 },
  );
  await page.getByRole("button", { name: "Reject" }).tap();
  expect(await decisionOf(id)).toMatchObject({ outcome: "rejected", note: "Not today" });
  await see(page.getByText("Your decision was recorded after all")).toBeVisible();
});

test("a steer outlasts a live update, and the loop's question takes two steps to give up", async () => {
  const { own, page, now } = await start();
  const step = { type: "tool.finished", tool: "Bash", input: { command: "make" }, output: "Error: no rule", ok: false };
  const { runs } = await own.send("loop", ...Array(20).fill(step));
  await page.goto(`/runs/${runs[0].id}`);
  await page.getByRole("button", { name: "Steer" }).tap();
  await page.getByLabel("Message for the agent").fill("Try cmake");
  const { id } = await own.ask(
    "loop",
    escalation({ title: "Keep trying?", context: "A line of output.\n\n".repeat(40), summary: "" }, 3),
  );
  await see(page.locator("main")).toContainText("Keep trying?");
  await see(page.getByLabel("Message for the agent")).toBeFocused();
  await page.getByRole("button", { name: "Send" }).tap();
  await see(page.getByRole("dialog")).toBeHidden();
  expect((await own.agent.get("directives?run=loop")).body.items).toMatchObject([{ text: "Try cmake" }]);

  await page.goto(now);
  await page.getByRole("link", { name: "Answer" }).tap();
  await see(page.getByRole("radio", { name: "More attempts" })).toBeInViewport();
  await page.getByRole("button", { name: "Give up…" }).tap();
  await see(page.getByRole("button", { name: "Yes, give up" })).toBeEnabled();
  expect((await api.request(id)).status).toBe("pending");
  await page.getByRole("button", { name: "Yes, give up" }).tap();
  expect((await decisionOf(id)).outcome).toBe("rejected");
});

test("a decision that came too late is said until it is dismissed, and its note is kept", async () => {
  const { own, page, now } = await start();
  const { id } = await own.ask("run", deploy);
  await page.route(/\/api\/(health|v1\/stream)/, (route) => route.abort());
  await page.goto(`/requests/${id}`);
  await page.getByLabel("Note for the agent").fill("Wait for Ann");
  await own.decide(id);
  await page.getByRole("button", { name: "Reject" }).tap();
  await see(page.getByText("What you typed was not sent").locator("..")).toContainText("Wait for Ann");
  expect(await axeViolations(page)).toEqual([]);
  await api.owner.delete(`runs/${(await api.request(id)).runId}`);
  await page.goto(now);
  await see(page.getByText(/Yours was not recorded/)).toBeVisible();
  await page.getByRole("button", { name: "Dismiss" }).tap();
  await see(page.getByText(/Yours was not recorded/)).toHaveCount(0);
});

test("a refresh that the network drops, or that a proxy answers, leaves the page as it is", async () => {
  const { own, page } = await start();
  const { id } = await own.ask("run", deploy);
  await page.goto(`/requests/${id}`);
  await page.getByRole("button", { name: "Edit" }).tap();
  await page.getByLabel("command").fill("deploy --env staging");
  const failures = [(route) => route.abort(), (route) => route.fulfill({ status: 502, body: "Bad gateway" })];
  await page.route(/_rsc/, (route) => (failures.shift() ?? (() => route.continue()))(route));
  await own.decide(id, { outcome: "rejected" });
  await see(page.getByRole("dialog")).toContainText("This request has closed meanwhile");
  await see(page.getByLabel("command")).toHaveValue("deploy --env staging");
  expect(failures).toEqual([]);
});
