import { expect, onTestFinished, test } from "vitest";
import { Loopwatch } from "@/lib/sdk";
import { uniqueKey } from "../support/api";
import { until } from "../support/process";
import { AGENT_TOKEN } from "../support/server";
import { shared as server } from "../support/shared";
import { startProxy } from "./support/proxy";
import { reviewer } from "./support/reviewer";
import { workspace } from "./support/workspace";

const person = reviewer(server);

function connect(target = server) {
  const notices = [];
  const onNotice = (notice) => notices.push(notice);
  const client = new Loopwatch({ url: target.url, token: AGENT_TOKEN, spool: false, onNotice });
  onTestFinished(() => client.close());
  return { client, notices, run: client.run(uniqueKey()) };
}

test("a script that never flushes still delivers, and one that exits at once leaves its events on disk", async () => {
  const [run, user] = [uniqueKey(), workspace(server)];
  const script = `const { Loopwatch } = require("node:module").createRequire(process.env.CLI)("loopwatch/sdk");
    new Loopwatch().run("${run}").report({ type: "message", text: process.argv[2] });
    if (process.argv[2] === "first") process.exit();`;
  user.write("script.cjs", script);
  await user.node(["script.cjs", "first"]);
  expect(user.spooled()).toHaveLength(1);
  await user.node(["script.cjs", "second"]);
  expect((await person.events(run)).map((event) => event.text)).toEqual(["first", "second"]);
});

test("reporting never throws, and a tool's own error passes through", async () => {
  const { client, run, notices } = connect();
  const unwritable = { toJSON: () => JSON.parse("{") };
  run.report({ type: "x_odd", x_value: unwritable });
  client.report(null);
  await expect(run.tool("Bash", "make", () => Promise.reject(new Error("no make")))).rejects.toThrow("no make");
  expect(await client.flush()).toEqual({ kind: "sent" });
  expect(notices.filter(({ kind }) => kind === "rejected")).toHaveLength(2);
  expect((await person.events(run.key)).at(-1)).toMatchObject({ ok: false, output: "no make" });
});

test("a live process resends by itself when the server is back", async () => {
  const proxy = await startProxy(server, { intercept: () => ({ status: 503, headers: { "retry-after": "1" } }) });
  const { run, notices } = connect(proxy);
  run.start({ title: "Patient" });
  await until(() => notices.length > 0);
  proxy.faults.intercept = undefined;
  expect((await person.run(run.key)).title).toBe("Patient");
});

test("two requests answered in reverse order each get their own decision", async () => {
  const { run } = connect();
  const titles = [uniqueKey(), uniqueKey()];
  const action = { tool: "Bash", input: { command: "rm -r build" } };
  const answers = Promise.all(titles.map((title) => run.ask({ kind: "approval", title, action, editable: true })));
  await person.decide((await person.asked(titles[1])).id, { outcome: "approved", input: { command: "ls" } });
  await person.decide((await person.asked(titles[0])).id, { outcome: "rejected" });
  expect(await answers).toMatchObject([{ outcome: "rejected" }, { outcome: "approved", input: { command: "ls" } }]);
});

test("aborting withdraws a request whose id never arrived", async () => {
  const abort = new AbortController();
  let id = "";
  const proxy = await startProxy(server, {
    dropReply: ({ path }, reply) => {
      if (!path.endsWith("/requests") || id) return false;
      id = JSON.parse(reply).id;
      abort.abort();
      return true;
    },
  });
  const answer = await connect(proxy).run.ask({ kind: "approval", title: "Go?" }, { signal: abort.signal });
  expect([answer.outcome, (await person.request(id)).status]).toEqual(["withdrawn", "withdrawn"]);
});

test("an approval that crosses an abort is not acted on, and its receipt says so", async () => {
  const proxy = await startProxy(server, { intercept: ({ method }) => (method === "GET" ? "hang" : undefined) });
  const { run } = connect(proxy);
  const abort = new AbortController();
  const answer = run.ask({ kind: "approval", title: "Go?" }, { signal: abort.signal });
  const { id } = await person.asked(run.key);
  await person.decide(id, { outcome: "approved" });
  abort.abort();
  expect((await answer).outcome).toBe("withdrawn");
  expect((await person.receipt(run.key, id)).applied).toBe(false);
});
