import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { callApi } from "@/components/ui/call-api";
import { sentDecisionsOf } from "./sent-decisions";

let decisions: ReturnType<typeof sentDecisionsOf>;
beforeEach(() => {
  decisions = sentDecisionsOf(crypto.randomUUID());
  vi.stubGlobal("location", { origin: "http://box.test" });
});
afterEach(() => vi.unstubAllGlobals().useRealTimers());

/** The next calls get these replies, and any further one gets none. */
function serve(...replies: [status: number, body?: object][]) {
  const fetch = vi.fn(async () => {
    const [status, body = {}] = replies.shift() ?? [];
    return status ? Response.json(body, { status }) : Promise.reject(new TypeError());
  });
  vi.stubGlobal("fetch", fetch);
  return fetch;
}
const reject = (requestId = "1", post = () => callApi("POST", `/api/v1/requests/${requestId}/decision`, {})) =>
  decisions.send({ requestId, title: "Deploy?", body: { outcome: "rejected" } }, post);
const states = () => decisions.all().map(({ state }) => state);

test.each([
  [200, []],
  [0, ["unknown"]],
  [502, ["unknown"]],
  [401, ["waiting"]],
  [429, ["waiting"]],
  [404, ["lost"]],
  [409, ["lost"]],
])("a reply of %i leaves %j", async (status, left) => {
  serve([status]);
  await reject();
  expect(states()).toEqual(left);
});

test.each([
  [200, "recorded"],
  [409, "lost"],
  [503, "unknown"],
])("with no reply, and the request closed, a repeat's %i means %s", async (status, state) => {
  serve([0], [200, { status: "decided" }], [status]);
  await reject();
  await decisions.checkAll();
  expect(states()).toEqual([state]);
});

test("a check never decides an open request, and a new try that succeeds ends the notice", async () => {
  const fetch = serve([0], [200, { status: "pending" }], [200]);
  await reject();
  await decisions.checkAll();
  expect([states(), fetch.mock.calls.length]).toEqual([["waiting"], 2]);
  await reject();
  expect(states()).toEqual([]);
});

test("two decisions that fail together are both kept", async () => {
  serve();
  await Promise.all([reject("1"), reject("2")]);
  expect(states()).toEqual(["unknown", "unknown"]);
});

test("a decision whose page closed before the reply is followed up", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  serve();
  void reject("1", () => new Promise(() => {}));
  await decisions.checkAll();
  expect(states()).toEqual(["sending"]);
  vi.advanceTimersByTime(21_000);
  await decisions.checkAll();
  expect(states()).toEqual(["unknown"]);
});
