import { describe, expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";

const server = await serverForFile();
const { api } = server;

const MINUTE = 60_000;
const verdict = (ok: boolean) => ({ type: "verdict", ok, checks: [{ name: "tests", ok, passed: 3 }] });
const edit = { type: "tool.finished", tool: "Edit", input: { path: "a.ts", content: "b" } };
const isVerified = async (key: string) => (await api.run(key)).verified;
const datesOf = async (key: string) => (await api.events(key)).map(({ at }) => Date.parse(at));

/** Sends an event a second later, by a clock that is `skew` ahead. `says` is the skew that its header shows, if any. */
async function send(run: string, event: object, { skew = 0, age = 0, says = undefined } = {}) {
  server.pass(1000);
  const headers = says === undefined ? {} : { "loopwatch-sent-at": String(server.now() + says) };
  return (await api.agent.post("events", { run, at: server.now() + skew - age, ...event }, headers)).body;
}
const wrongBy = (skew: number, age = 0) => ({ skew, age, says: skew });

test.each([
  ["an edit", edit],
  ["a failure", verdict(false)],
])("%s after a pass clears verified, whichever sender's clock is wrong", async (_name, change) => {
  for (const [ofPass, ofChange] of [
    [{}, wrongBy(-2 * MINUTE)],
    [wrongBy(2 * MINUTE), {}],
    [{}, { skew: -2 * MINUTE }],
    [{ skew: 2 * MINUTE }, {}],
    // These are too small to be corrected.
    [wrongBy(0), wrongBy(-20_000)],
    [wrongBy(25_000), wrongBy(0)],
    [{}, wrongBy(-4000)],
    [wrongBy(25_000), {}],
    [{ skew: 50_000 }, {}],
    [wrongBy(0), wrongBy(-20_000, 500)],
    // The clock was set right while the change waited in the spool.
    [wrongBy(-2 * MINUTE), { skew: -2 * MINUTE, says: 0 }],
  ]) {
    const key = uniqueKey();
    await send(key, verdict(true), ofPass);
    expect(await isVerified(key)).toBe(true);
    await send(key, change, ofChange);
    expect(await isVerified(key), JSON.stringify([ofPass, ofChange])).toBe(false);
  }
});

test("a doubt about the order is said, reaches a parent, and ends with the next pass", async () => {
  const [parent, child] = [uniqueKey(), uniqueKey()];
  await send(child, { type: "run.started", parent });
  await send(parent, verdict(true));
  await send(child, edit, { skew: -2 * MINUTE });
  expect(await api.run(parent)).toMatchObject({ verified: false, verification: expect.stringContaining("clock") });
  await send(parent, verdict(true));
  expect(await isVerified(parent)).toBe(true);
});

test("an edit that is only late leaves the pass after it standing", async () => {
  for (const how of [wrongBy(0, 60 * MINUTE), wrongBy(-2 * MINUTE, 60 * MINUTE), { age: 5000 }]) {
    const key = uniqueKey();
    await send(key, verdict(true));
    await send(key, edit, how);
    expect(await isVerified(key)).toBe(true);
  }
});

test("a run is not verified until each backlog that its events overtook has arrived", async () => {
  const key = uniqueKey();
  await send(key, verdict(true));
  await send(key, { type: "heartbeat", backlog: 1 });
  await send(key, { type: "heartbeat", backlog: 2 });
  await send(key, { type: "heartbeat", backlogSent: 1 });
  expect(await api.run(key)).toMatchObject({ verified: false, verification: expect.stringContaining("on their way") });
  await send(key, { type: "heartbeat", backlogSent: 2 }, { age: 3500 });
  expect(await isVerified(key)).toBe(true);
  await send(key, { type: "heartbeat", backlog: 3 });
  await send(key, { type: "run.finished", outcome: "succeeded" }, { age: 1500 });
  expect(await isVerified(key)).toBe(true);
});

test("a spooled event keeps its age, a retry is a duplicate, and an import is not shifted", async () => {
  const key = uniqueKey();
  const start = server.now();
  const spooled = { type: "heartbeat", id: "once" };
  await send(key, spooled, wrongBy(-300 * MINUTE, 10 * MINUTE));
  expect(await send(key, spooled, wrongBy(-400 * MINUTE))).toMatchObject({ accepted: 0, duplicates: 1 });
  await send(key, { type: "heartbeat", source: "import", at: Date.UTC(2020, 0) }, wrongBy(-300 * MINUTE));
  expect(await datesOf(key)).toEqual([Date.UTC(2020, 0), expect.closeTo(start + 1000 - 10 * MINUTE, -1)]);
});

test.each([0, -50 * MINUTE])("a slow upload moves no date, on a clock that is %d ms off", async (skew) => {
  const key = uniqueKey();
  const at = server.now() + skew;
  for (const [n, uploadMs] of [0, 20_000, 5].entries())
    await send(key, { type: "heartbeat", at: at + n }, { says: skew - uploadMs });
  const dates = await datesOf(key);
  expect(dates.map((date) => date - dates[0])).toEqual([0, 1, 2]);
});

test("a header that is no date is ignored", async () => {
  const [run, at] = [uniqueKey(), server.now() - MINUTE];
  await api.agent.post("events", { run, type: "heartbeat", at }, { "loopwatch-sent-at": "soon" });
  expect(await datesOf(run)).toEqual([at]);
});

test("a child's edit on a slightly slow clock clears its parent's pass", async () => {
  const [parent, child] = [uniqueKey(), uniqueKey()];
  await send(child, { type: "run.started", parent }, wrongBy(-20_000));
  await send(parent, verdict(true), wrongBy(0));
  await send(child, edit, wrongBy(-20_000));
  expect(await isVerified(parent)).toBe(false);
});

test.each([0, 20_000, -20_000])(
  "an edit that loses a race with a pass on one clock, %d ms off, is no doubt",
  async (skew) => {
    for (const [ofPass, ofEdit] of [
      [wrongBy(skew), wrongBy(skew, 3000)],
      [wrongBy(skew), wrongBy(skew, 20_000)],
      // It was sent at once, and took over a second to arrive.
      [wrongBy(skew), wrongBy(skew - 1500)],
      [{ skew }, wrongBy(skew, 3000)],
      [{ skew }, { skew, age: 3000 }],
    ]) {
      const key = uniqueKey();
      await send(key, verdict(true), ofPass);
      await send(key, edit, ofEdit);
      expect(await isVerified(key), JSON.stringify([ofPass, ofEdit])).toBe(true);
    }
  },
);

describe("after the server's clock is set back an hour", () => {
  const HOUR = 60 * MINUTE;
  const undated = { at: undefined };

  test.each([
    ["a right clock that it tells", wrongBy(HOUR), {}],
    ["a right clock that it does not tell", { skew: HOUR }, {}],
    ["the server's clock", {}, {}],
    ["no dates", {}, undated],
  ])("a sender with %s keeps its order", async (_name, how, more) => {
    const [edited, failed, finished] = [uniqueKey(), uniqueKey(), uniqueKey()];
    for (const key of [edited, failed]) await send(key, verdict(true));
    await send(finished, { type: "run.finished", outcome: "succeeded" });
    server.pass(-HOUR);
    await send(edited, { ...edit, ...more }, how);
    await send(failed, { ...verdict(false), ...more }, how);
    await send(finished, { type: "run.started", ...more }, how);
    expect([await isVerified(edited), await isVerified(failed)]).toEqual([false, false]);
    expect((await api.run(finished)).state).toBe("working");
    for (const wait of [0, 59 * MINUTE, MINUTE, MINUTE]) {
      server.pass(wait);
      await send(edited, { ...verdict(true), ...more }, how);
      expect(await isVerified(edited)).toBe(true);
      await send(edited, { ...edit, ...more }, how);
      expect(await isVerified(edited)).toBe(false);
    }
    expect((await datesOf(edited)).at(-1)).toBeCloseTo(server.now(), -2);
  });

  test("late events keep their places, and a new child's edit counts", async () => {
    const [key, child] = [uniqueKey(), uniqueKey()];
    await send(key, verdict(true));
    server.pass(-HOUR);
    await send(child, { type: "run.started", parent: key });
    await send(child, edit);
    expect(await isVerified(key)).toBe(false);
    server.pass(5 * MINUTE);
    await send(key, verdict(true), wrongBy(HOUR));
    await send(key, edit, wrongBy(HOUR, MINUTE));
    expect(await isVerified(key)).toBe(true);
    server.pass(5 * MINUTE);
    await send(key, edit, wrongBy(HOUR, MINUTE));
    await send(key, verdict(true), wrongBy(HOUR, 2 * MINUTE));
    expect(await isVerified(key)).toBe(false);
  });

  test("an edit that waited in the spool meanwhile clears verified", async () => {
    const key = uniqueKey();
    await send(key, verdict(true));
    server.pass(5 * MINUTE - HOUR);
    await send(key, edit, wrongBy(HOUR, 2 * MINUTE));
    expect(await isVerified(key)).toBe(false);
  });
});
