import { afterAll, beforeAll, expect, test } from "vitest";
import { playDemo } from "@/lib/demo/play";
import { uniqueKey } from "../support/api";
import { until } from "../support/process";
import type { TestServer } from "../support/server";
import { startOwnServer } from "../support/shared";
import { reviewer } from "./support/reviewer";
import { workspace } from "./support/workspace";

// These stop the server or reset its demo project, so they cannot share one with other files.
let server: TestServer;
let person: ReturnType<typeof reviewer>;
beforeAll(async () => {
  server = await startOwnServer();
  person = reviewer(server);
});
afterAll(() => server?.dispose());

test("a crash of the server loses no event, no request and no decision", async () => {
  const user = workspace(server);
  const [patient, restarted, reported] = [uniqueKey(), uniqueKey(), uniqueKey()];
  const waiting = user.start(["ask", patient]);
  const doomed = [1, 2].map(() => user.start(["ask", restarted, "--key", restarted]));
  for (const one of [waiting, ...doomed]) await one.says("Waiting for a person");
  const { id } = await person.asked(restarted);
  doomed[0].child.kill("SIGTERM");
  await doomed[0].done;

  await server.kill();
  doomed[1].child.kill("SIGKILL");
  expect((await user.cli(["emit", "--run", reported], { input: '{"type": "message", "text": "a"}' })).code).toBe(0);
  expect((await user.cli(["verify", "--run", reported, "--check", "a=true"])).code).toBe(0);
  expect((await user.cli(["ask", "Anyone?", "--timeout", "0.1"])).code).toBe(3);
  const resumed = user.start(["ask", restarted, "--key", restarted]);
  await resumed.says("Cannot reach");
  await server.start();

  await resumed.says("Waiting for a person");
  expect((await person.pending(restarted)).map((request) => request.id)).toEqual([id]);
  await person.decide(id, { outcome: "approved" });
  await person.decide((await person.asked(patient)).id, { outcome: "rejected" });
  expect([(await resumed.done).code, (await waiting.done).code]).toEqual([0, 1]);
  expect((await person.events(reported)).map((event) => event.type)).toEqual(["message", "verdict"]);
  expect([user.spooled(), await person.pending("Anyone?")]).toEqual([[], []]);
});

const demoRuns = async () => (await person.call("runs?project=demo")).items;

test("the demo shows every state, and ends quietly when its project is removed", async () => {
  const user = workspace(server);
  const demo = user.start(["demo"]);
  await until(() => demo.seen.stderr.split("Waiting for you").length === 4);
  await until(async () => (await demoRuns()).some((run) => run.state === "paused"), "the paused run");
  expect(Object.fromEntries((await demoRuns()).map((run) => [run.key, run]))).toMatchObject({
    "checkout-fix": { state: "waiting", verified: true },
    "remember-me": { state: "waiting" },
    "rate-limit": { state: "waiting" },
    "refresh-tokens": { state: "stuck", progress: { trend: "flat" } },
    "strict-types": { state: "working", progress: { trend: "converging" } },
    "strict-types-survey": { state: "finished", parent: "strict-types" },
    "nightly-docs": { state: "working", progress: { trend: "unknown" } },
    "upgrade-images": { state: "idle" },
    "api-client": { state: "paused" },
    "percent-coupons": { review: { status: "ready" }, verified: true, plan: { done: 3, total: 3 } },
    "vat-in-totals": { review: { status: "ready" }, verified: false },
    "offline-sync": { outcome: "failed", verified: false },
  });
  expect((await user.cli(["demo", "--remove"])).code).toBe(0);
  expect(await demo.done).toMatchObject({ code: 0, stderr: expect.not.stringContaining("refused") });
  expect((await person.call("runs?key=checkout-fix")).items).toEqual([]);
});

test("Ctrl-C finishes the demo's runs", async () => {
  const demo = workspace(server).start(["demo"]);
  await demo.says("Waiting for you");
  demo.child.kill("SIGINT");
  expect((await demo.done).code).toBe(0);
  expect((await demoRuns()).map((run) => run.state)).toEqual(Array(12).fill("finished"));
});

test("the demo's agents obey, and go on to a green verdict when answered", async () => {
  const { token } = await person.call("demo", {});
  const demo = reviewer(server, token);
  const playing = playDemo({ url: server.url, token, speed: 200 });
  await demo.decide((await demo.asked("checkout-fix")).id, { outcome: "approved" });
  await demo.decide((await demo.asked("remember-me")).id, { outcome: "rejected", note: "Leave the config" });
  await demo.decide((await demo.asked("rate-limit")).id, { outcome: "answered", answers: { store: ["Redis"] } });
  await demo.direct("upgrade-images", "stop");
  await demo.direct("refresh-tokens", "pause");
  await demo.runIn("refresh-tokens", "paused");
  await demo.direct("refresh-tokens", "steer", "Check the units");
  await demo.direct("refresh-tokens", "resume");
  await demo.runIn("api-client", "paused");
  await demo.direct("api-client", "resume");
  const review = async (key, body) => {
    await until(async () => (await demo.run(key))?.review.status === "ready", `${key} to be ready`);
    const { id, changes } = await demo.run(key);
    await person.call(`runs/${id}/review`, { ...body, tree: changes.tree });
  };
  const isWeakened = ({ reason, open }) => reason === "checks_weakened" && open;
  await until(async () => (await demo.run("vat-in-totals")).findings.some(isWeakened), "the skipped test");
  await review("vat-in-totals", { outcome: "sent_back", note: "Keep the test" });
  const checked = [
    "checkout-fix",
    "remember-me",
    "rate-limit",
    "refresh-tokens",
    "strict-types",
    "api-client",
    "percent-coupons",
    "vat-in-totals",
  ];
  for (const key of [...checked, "nightly-docs"]) await review(key, { outcome: "accepted" });
  await playing;
  for (const key of checked) {
    expect(await demo.run(key)).toMatchObject({ key, outcome: "succeeded", verified: true });
  }
  expect((await demo.run("upgrade-images")).outcome).toBe("cancelled");
});
