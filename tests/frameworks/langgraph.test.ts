import { setTimeout as sleep } from "node:timers/promises";
import { Annotation, entrypoint, interrupt, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { runGraph } from "loopwatch/langgraph";
import { LoopwatchError } from "loopwatch/sdk";
import { expect, test } from "vitest";
import { z } from "zod";
import { startProxy } from "../cli/support/proxy";
import { until } from "../support/process";
import { shared as server } from "../support/shared";
import { cards, connect, person } from "./support";

const State = Annotation.Root({ log: Annotation({ reducer: (all, more) => [...all, ...more], default: () => [] }) });

/** Nodes that all start at once, and log what they return. */
function graphOf(nodes, options = { checkpointer: new MemorySaver() }) {
  const builder = new StateGraph(State);
  for (const [name, work] of Object.entries(nodes)) {
    builder.addNode(name, async () => ({ log: [await work()] })).addEdge(START, name);
  }
  return builder.compile(options);
}
const answer = (card, text) => person.decide(card.id, { outcome: "answered", answers: { answer: [text] } });

const action = { action: "send", args: { to: "a" } };
const ALL = { allow_accept: true, allow_edit: true, allow_respond: true, allow_ignore: true };
const inbox = (config = ALL) => ({ action_request: action, config, description: "**Why**" });
const approved = { outcome: "approved" };
const rejected = { outcome: "rejected" };

test.each([
  ["Agent Inbox accepts", [[inbox()]], approved, [{ type: "accept", args: action }]],
  [
    "Agent Inbox edits",
    [inbox()],
    { ...approved, input: { to: "b" } },
    [{ type: "edit", args: { args: { to: "b" } } }],
  ],
  ["Agent Inbox refuses an edit that is no arguments", [inbox()], { ...approved, input: "b" }, [{ type: "response" }]],
  ["Agent Inbox ignores", [inbox()], rejected, [{ type: "ignore", args: null }]],
  ["Agent Inbox gets the note", [inbox()], { ...rejected, note: "Later" }, [{ args: "This was not approved. Later" }]],
  [
    "Agent Inbox responds",
    [inbox({ allow_respond: true })],
    { outcome: "answered", answers: { answer: ["Hi"] } },
    [{ type: "response", args: "Hi" }],
  ],
  [
    "a request gets its answer",
    [{ kind: "approval", title: "Go?" }],
    { ...rejected, note: "No" },
    { ...rejected, note: "No" },
  ],
  ["a boolean is true when approved", ["Go?", { responseSchema: z.boolean() }], approved, true],
  ["a boolean is false when rejected", ["Go?", { responseSchema: z.boolean() }], rejected, false],
])("%s", async (_name, args, decision, resumed) => {
  const { run, key } = connect();
  const running = runGraph(run, graphOf({ ask: () => interrupt(...args) }), {});
  await person.decide((await person.asked(key)).id, decision);
  expect((await running).output.log).toMatchObject([resumed]);
});

test("parallel branches answered in reverse order each get their own answer, and count one visit", async () => {
  const { client, run, key } = connect();
  const graph = graphOf({ a: () => `a: ${interrupt("A?")}`, b: () => `b: ${interrupt({ question: "B?", n: 2 })}` });
  const running = runGraph(run, graph, {});
  const [a, b] = await cards(key, 2);
  expect(b.context).toContain('"n": 2');
  expect((await person.run(key)).graph.nodes).toMatchObject([{ active: true }, { active: true }]);
  await answer(b, "two");
  await answer(a, "one");
  expect((await running).output.log).toEqual(["a: one", "b: two"]);
  await client.flush();
  const visited = { visits: 1, ok: true };
  expect((await person.run(key)).graph.nodes).toMatchObject([visited, visited]);
});

test("the same question twice in a subgraph's node is asked twice", async () => {
  const { client, run, key } = connect();
  const inner = graphOf({ inner: () => interrupt("Again?") + interrupt("Again?") }, {});
  const outer = new StateGraph(State).addNode("outer", inner).addEdge(START, "outer");
  const running = runGraph(run, outer.compile({ checkpointer: new MemorySaver() }), {});
  await answer(await person.asked(key), "x");
  await answer(await person.asked(key), "y");
  expect((await running).output.log).toEqual(["xy"]);
  await client.flush();
  expect((await person.run(key)).graph.nodes).toMatchObject([{ name: "outer", visits: 1 }]);
});

const allows = (title) => interrupt({ kind: "approval", title }).outcome === "approved";

test.each(["graph", "subgraph"])(
  "an action that returns nothing runs once, when its %s pauses again",
  async (place) => {
    const { run, key } = connect();
    const ran = [];
    const both = new StateGraph(State)
      .addNode("deploy", () => void (allows("Deploy?") && ran.push("deploy")))
      .addNode("mail", () => void (allows("Draft?") && allows("Send?") && ran.push("mail")))
      .addEdge(START, "deploy")
      .addEdge(START, "mail");
    const outer =
      place === "graph" ? both : new StateGraph(State).addNode("both", both.compile()).addEdge(START, "both");
    const running = runGraph(run, outer.compile({ checkpointer: new MemorySaver() }), { log: [] });
    for (const card of await cards(key, 2)) await person.decide(card.id);
    await person.decide((await cards(key, 1))[0].id);
    expect((await running).kind).toBe("finished");
    expect(ran).toEqual(["deploy", "mail"]);
  },
);

test("an action that threw does not run again on its old approval", async () => {
  const { run, key } = connect();
  let tries = 0;
  const graph = graphOf({ deploy: () => allows("Deploy?") && Promise.reject(new Error(`Try ${++tries} broke`)) });
  const first = runGraph(run, graph, { log: [] }).catch((error) => error.message);
  await person.decide((await person.asked(key)).id);
  expect(await first).toBe("Try 1 broke");
  const second = runGraph(run, graph, { log: [] });
  await person.decide((await person.asked(key)).id, rejected);
  expect((await second).output.log).toEqual([false]);
});

test("an entrypoint is resumed too", async () => {
  const { run, key } = connect();
  const flow = entrypoint({ name: "flow", checkpointer: new MemorySaver() }, (name) => `${name} ${interrupt("And?")}`);
  const running = runGraph(run, flow, "salt");
  await answer(await person.asked(key), "pepper");
  expect(await running).toEqual({ kind: "finished", output: "salt pepper" });
});

test("a second process finds the request that the first left, with the decision made meanwhile", async () => {
  const proxy = await startProxy(server);
  const first = connect(undefined, proxy.url);
  const gone = new AbortController();
  let deploys = 0;
  const graph = graphOf({ deploy: () => interrupt("Deploy?", { responseSchema: z.boolean() }) && ++deploys });
  proxy.faults.intercept = ({ method }) => (method === "GET" ? "hang" : undefined);
  runGraph(first.run, graph, {}, { signal: gone.signal });
  await person.decide((await person.asked(first.key)).id);
  proxy.faults.intercept = () => "hang";

  expect((await runGraph(connect(first.key).run, graph, {})).output.log).toEqual([1]);
  expect((await person.call(`requests?run=${first.key}`)).items).toHaveLength(1);
  gone.abort();
});

test("a breakpoint holds when rejected, and is asked again by the next call", async () => {
  const { run, key } = connect();
  const graph = graphOf({ deploy: () => "deployed" }, { checkpointer: new MemorySaver(), interruptBefore: ["deploy"] });
  const first = runGraph(run, graph, {});
  await person.decide((await person.asked(key)).id, rejected);
  expect((await first).kind).toBe("unanswered");
  const second = runGraph(run, graph, {});
  const card = await person.asked(key);
  expect(card.title).toBe("Go on with deploy?");
  await person.decide(card.id);
  expect((await second).output.log).toEqual(["deployed"]);
});

test("a withdrawn or expired question does not resume the graph", async () => {
  const { run, key } = connect();
  const graph = graphOf({ ask: () => interrupt("Delete it all?") });
  const running = runGraph(run, graph, {});
  await person.agent.delete(`requests/${(await person.asked(key)).id}`);
  expect(await running).toMatchObject({ kind: "unanswered", answer: { outcome: "withdrawn" } });
  const ending = await runGraph(run, graph, {}, {}, { expiresInSeconds: 0.2 });
  expect(ending).toMatchObject({ kind: "unanswered", answer: { outcome: "expired" } });
});

test("is steered, held by a pause, and ended by a stop", async () => {
  const { client, run, key } = connect();
  const [steers, steps] = [[], []];
  const spin = async () => ({ log: [steps.push(await sleep(100))] });
  const graph = new StateGraph(State).addNode({ spin }).addEdge(START, "spin").addEdge("spin", "spin").compile();
  const running = runGraph(run, graph, {}, { recursionLimit: 1000 }, { onSteer: (text) => steers.push(text) });
  await person.direct(key, "steer", "Slower");
  await until(() => steers.length > 0);
  await person.direct(key, "pause");
  await person.runIn(key, "paused");
  const held = steps.length;
  await person.direct(key, "stop");
  expect(await running).toEqual({ kind: "stopped" });
  expect([steers, steps.length]).toEqual([["Slower"], held]);
  await client.flush();
  expect((await person.run(key)).outcome).toBe("cancelled");
});

test("a node's error fails the run and is thrown, and a missing checkpointer is named", async () => {
  const { client, run, key } = connect();
  await expect(runGraph(run, graphOf({ bad: () => JSON.parse("{") }), {})).rejects.toThrow(SyntaxError);
  await client.flush();
  expect(await person.run(key)).toMatchObject({ outcome: "failed", graph: { nodes: [{ ok: false }] } });
  const breaking = graphOf({ a: () => 1 }, { interruptBefore: ["a"] });
  await expect(runGraph(connect().run, breaking, {})).rejects.toThrow(LoopwatchError);
});

test("with the server away, a graph that asks nothing runs to its end", async () => {
  const proxy = await startProxy(server, { intercept: () => ({ status: 503 }) });
  const ending = await runGraph(connect(undefined, proxy.url).run, graphOf({ work: () => "done" }), {});
  expect(ending.output.log).toEqual(["done"]);
});
