import { appendFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { until } from "../support/process";
import { shared as server } from "../support/shared";
import { startProxy } from "./support/proxy";
import { reviewer } from "./support/reviewer";
import { workspace } from "./support/workspace";

const person = reviewer(server);
const messages = (run, texts) => ({
  input: texts.map((text) => JSON.stringify({ run, type: "message", text })).join("\n"),
});
const textsOf = async (run) => (await person.events(run)).map((event) => event.text);
const numbers = (count) => Array.from({ length: count }, (_, n) => String(n));
/** What a busy server has not taken when the command ends goes with the drainer. */
const drained = (user) => until(() => user.spooled().length === 0, "the spool to empty");
const down = () => ({ status: 502 });

test("events of the same millisecond keep their order", async () => {
  const [run, user] = [uniqueKey(), workspace(server)];
  expect((await user.cli(["emit"], messages(run, numbers(300)))).code).toBe(0);
  await drained(user);
  expect(await textsOf(run)).toEqual(numbers(300));
});

test("more events than one body may hold all arrive", async () => {
  const [run, user] = [uniqueKey(), workspace(server)];
  const input = '{"type": "x_tick"}\n'.repeat(10_050);
  expect((await user.cli(["emit", "--run", run], { input })).code).toBe(0);
  await drained(user);
  expect((await person.run(run)).eventCount).toBe(10_050);
});

test("a bad event is named by its line, sinks no other, and is not sent again", async () => {
  const [run, user] = [uniqueKey(), workspace(server)];
  const input = [
    messages(run, ["a"]).input,
    JSON.stringify({ run, type: "verdict" }),
    "{torn",
    messages(run, ["b"]).input,
  ];
  const { code, stderr } = await user.cli(["emit"], { input: input.join("\n") });
  expect(code).toBe(2);
  expect(stderr).toMatch(/Line 2 was rejected: .*ok/);
  expect(stderr).toContain("Line 3 was rejected");
  expect([await textsOf(run), user.spooled()]).toEqual([["a", "b"], []]);
  expect((await user.cli(["emit"], { input: input[1] })).code).toBe(2);
  expect(user.spooled()).toEqual([]);
});

test("a private spool survives kill -9, a torn line and many senders at once", async () => {
  const proxy = await startProxy(server, { intercept: () => "hang" });
  const [run, user] = [uniqueKey(), workspace(proxy)];
  const killed = user.start(["emit"], messages(run, ["before"]));
  const file = await until(() => user.spooled()[0]);
  killed.child.kill("SIGKILL");
  expect([statSync(file).mode & 0o777, statSync(dirname(file)).mode & 0o777]).toEqual([0o600, 0o700]);
  appendFileSync(file, '{"run": "to');

  proxy.faults.intercept = undefined;
  const results = await Promise.all(numbers(5).map((text) => user.cli(["emit"], messages(run, [text]))));
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 0, 0]);
  expect(results.map(({ stderr }) => stderr).join()).toContain("only partly written");
  const [first, ...rest] = await textsOf(run);
  expect([first, rest.sort(), user.spooled()]).toEqual(["before", numbers(5), []]);
});

test("a dropped reply doubles nothing", async () => {
  let drops = 1;
  const [run, user] = [uniqueKey(), workspace(await startProxy(server, { dropReply: () => drops-- > 0 }))];
  await user.cli(["emit"], messages(run, ["a"]));
  await user.cli(["emit"], messages(run, ["b"]));
  expect(await textsOf(run)).toEqual(["a", "b"]);
});

test("a refused token is said, and its events are kept from other tokens", async () => {
  const [run, user] = [uniqueKey(), workspace(server)];
  const refused = await user.cli(["emit"], { ...messages(run, ["kept"]), env: { LOOPWATCH_TOKEN: "not-a-token" } });
  expect(refused.code).toBe(2);
  expect(refused.stderr).toContain(dirname(user.spooled()[0]));
  await user.cli(["emit"], messages(run, ["sent"]));
  expect(await textsOf(run)).toEqual(["sent"]);
  expect(user.spooled()).toHaveLength(1);
});

test("a Retry-After that is too long to wait for is not cut short", async () => {
  let calls = 0;
  const intercept = () => ({ status: 429, headers: { "retry-after": String(100 + calls++) } });
  const user = workspace(await startProxy(server, { intercept }));
  expect((await user.cli(["idle", "no_work"])).code).toBe(0);
  expect(calls).toBe(1);
  expect(user.spooled()).not.toEqual([]);
});

test("a proxy's small body limit holds back only the event that cannot fit", async () => {
  const proxy = await startProxy(server, {
    intercept: ({ body }) => (body.length > 1000 ? { status: 413 } : undefined),
  });
  const run = uniqueKey();
  const { stderr } = await workspace(proxy).cli(["emit"], messages(run, ["x".repeat(2000), ...numbers(20)]));
  expect(stderr).toContain("Line 1 was rejected: HTTP 413");
  expect(await textsOf(run)).toEqual(numbers(20));
});

test("a redirect is not followed", async () => {
  const location = `${server.url}/api/v1/events`;
  const proxy = await startProxy(server, { intercept: () => ({ status: 307, headers: { location } }) });
  const run = uniqueKey();
  expect(await workspace(proxy).cli(["emit"], messages(run, ["a"]))).toMatchObject({ code: 2 });
  expect((await person.call(`runs?key=${run}`)).items).toEqual([]);
});

test("with no disk to spool on, events are still sent, and losing them is no success", async () => {
  const proxy = await startProxy(server);
  const [run, user] = [uniqueKey(), workspace(proxy)];
  user.write("state", "a file where the folder should be");
  expect((await user.cli(["emit"], messages(run, ["a"]))).code).toBe(0);
  expect(await textsOf(run)).toEqual(["a"]);
  proxy.faults.intercept = down;
  expect((await user.cli(["emit"], messages(run, ["b"]))).code).toBe(2);
});
