import { expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { shared as server } from "../support/shared";
import { startProxy } from "./support/proxy";
import { reviewer } from "./support/reviewer";
import { workspace } from "./support/workspace";

const person = reviewer(server);

test.each([
  ["an approval", [], { outcome: "approved" }, 0, "approved\n"],
  ["a rejection, with its note", [], { outcome: "rejected", note: "Not today" }, 1, "rejected: Not today\n"],
  ["a choice", ["--option", "A", "--option", "B"], { outcome: "answered", answers: { answer: ["B"] } }, 0, "B\n"],
  ["free text", ["--text"], { outcome: "answered", answers: { answer: ["Use UTC"] } }, 0, "Use UTC\n"],
])(
  "%s releases the waiter, which confirms it and finishes its own run",
  async (_name, flags, decision, code, stdout) => {
    const title = uniqueKey();
    const asking = workspace(server).start(["ask", title, ...flags]);
    const { id, run } = await person.asked(title);
    await person.decide(id, decision);
    expect(await asking.done).toMatchObject({ code, stdout });
    expect(await person.request(id)).toMatchObject({ deliveredAt: expect.any(String), resumedAt: expect.any(String) });
    expect((await person.run(run)).state).toBe("finished");
  },
);

test("expiry is told as expired, not rejected, and leaves the caller's run open", async () => {
  const run = uniqueKey();
  const { code, stdout } = await workspace(server).cli(["ask", "Go?", "--run", run, "--timeout", "1", "--json"]);
  expect(code).toBe(3);
  expect(JSON.parse(stdout)).toMatchObject({ outcome: "expired", status: "expired", decision: null });
  expect((await person.run(run)).state).not.toBe("finished");
});

test("a run that finishes releases its waiter", async () => {
  const [run, user] = [uniqueKey(), workspace(server)];
  const asking = user.start(["ask", "Go?", "--run", run]);
  await person.asked(run);
  await user.cli(["emit"], { input: JSON.stringify({ run, type: "run.finished", outcome: "cancelled" }) });
  expect(await asking.done).toMatchObject({ code: 3, stdout: "withdrawn\n" });
});

test("Ctrl-C withdraws the request", async () => {
  const run = uniqueKey();
  const asking = workspace(server).start(["ask", "Go?", "--run", run]);
  const { id } = await person.asked(run);
  asking.child.kill("SIGINT");
  expect((await asking.done).code).toBe(3);
  expect((await person.request(id)).status).toBe("withdrawn");
});

test("dropped replies make no second request, and the decision arrives on retry", async () => {
  const dropped = new Set();
  const proxy = await startProxy(server, {
    dropReply: ({ method, path }, reply) => {
      const isNews = path.includes("/requests") && (method === "POST" || reply.includes('"decided"'));
      return isNews && !dropped.has(method) && Boolean(dropped.add(method));
    },
  });
  const run = uniqueKey();
  const asking = workspace(proxy).start(["ask", "Go?", "--run", run]);
  await asking.says("Waiting for a person");
  const requests = await person.pending(run);
  expect(requests).toHaveLength(1);
  await person.decide(requests[0].id, { outcome: "approved" });
  expect((await asking.done).code).toBe(0);
  expect([...dropped]).toEqual(["POST", "GET"]);
  expect((await person.request(requests[0].id)).deliveredAt).not.toBeNull();
});

test("one key filed twice is one request that releases both waiters", async () => {
  const [title, user] = [uniqueKey(), workspace(server)];
  const both = [1, 2].map(() => user.start(["ask", title, "--key", title]));
  await Promise.all(both.map((one) => one.says("Waiting for a person")));
  const clash = await user.cli(["ask", "Something else", "--key", title]);
  expect(clash.code).toBe(2);
  const requests = await person.pending(title);
  expect(requests).toHaveLength(1);
  await person.decide(requests[0].id, { outcome: "approved" });
  for (const one of both) expect((await one.done).code).toBe(0);
});

test("--no-wait leaves a request that outlives its finished run, and wait collects it", async () => {
  const user = workspace(server);
  const id = (await user.cli(["ask", "Later?", "--no-wait"])).stdout.trim();
  const { status, run } = await person.request(id);
  expect([status, (await person.run(run)).state]).toEqual(["pending", "finished"]);
  expect((await user.cli(["wait", id, "--timeout", "0.2"])).code).toBe(3);
  await person.decide(id, { outcome: "rejected" });
  expect(await user.cli(["wait", id])).toMatchObject({ code: 1, stdout: "rejected\n" });
});

test.each([
  ["hangs", "hang"],
  ["fails", { status: 502 }],
  ["is something else that answers 200", { status: 200 }],
])("--timeout holds, and nothing is approved, when the server %s", async (_name, reply) => {
  const proxy = await startProxy(server, { intercept: () => reply });
  expect(await workspace(proxy).cli(["ask", "Go?", "--timeout", "0.1"])).toMatchObject({
    code: 3,
    stdout: "expired\n",
  });
});

test("a request does not overtake its run's events", async () => {
  let refusals = 3;
  const passed = [];
  const proxy = await startProxy(server, {
    intercept: ({ path }) => (path.endsWith("/events") && refusals-- > 0 ? { status: 502 } : void passed.push(path)),
  });
  await workspace(proxy).cli(["ask", "Go?", "--no-wait"]);
  expect(passed.slice(0, 2)).toEqual(["/api/v1/events", "/api/v1/requests"]);
});

test.each([
  ["a wrong token", ["ask", "Go?"], { LOOPWATCH_TOKEN: "not-a-token" }, "401"],
  ["no server", ["ask", "Go?"], { LOOPWATCH_URL: "", LOOPWATCH_TOKEN: "" }, "No server is configured"],
  ["no title", ["ask"], {}, "title"],
  ["a bad timeout", ["ask", "Go?", "--timeout", "soon"], {}, "number of seconds"],
])("%s exits 2 and names the cause", async (_name, args, env, cause) => {
  const result = await workspace(server).cli(args, { env });
  expect(result).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(cause) });
});

test("approvers are passed on, and it is said when none of them may decide", async () => {
  const flags = ["--approver", "A@example.com", "--approvers", "b@example.com, c@example.com", "--no-wait", "--json"];
  const { stdout, stderr } = await workspace(server).cli(["ask", "Go?", ...flags]);
  expect(JSON.parse(stdout).approvers).toEqual(["a@example.com", "b@example.com", "c@example.com"]);
  expect(stderr).toContain("Nobody can decide this request");
});
