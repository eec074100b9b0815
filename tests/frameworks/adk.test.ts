import {
  AgentTool,
  FunctionTool,
  InMemoryRunner,
  LlmAgent,
  node,
  RequestInput,
  requestInputTool,
  SequentialAgent,
  Workflow,
} from "@google/adk";
import { runAgent } from "loopwatch/adk";
import { expect, test } from "vitest";
import { z } from "zod";
import { startProxy } from "../cli/support/proxy";
import { shared as server } from "../support/shared";
import { ScriptedLlm } from "./scripted-adk.mjs";
import { cards, connect, person } from "./support";

const PARAMS = { userId: "u", sessionId: "s", newMessage: { role: "user", parts: [{ text: "Pay them" }] } };
const call = (name, args = {}) => ({ functionCall: { name, args } });
const DONE = [{ text: "All done" }];

function payer(...turns) {
  const [paid, model] = [[], new ScriptedLlm(...turns)];
  const parameters = z.object({ to: z.string() });
  const execute = ({ to }) => ({ paid: paid.push(to) });
  const tools = [
    new FunctionTool({ name: "pay", description: "Pays", parameters, requireConfirmation: true, execute }),
    new FunctionTool({ name: "look", description: "Looks", execute: () => ({ seen: true }) }),
    requestInputTool,
  ];
  return { paid, model, runner: new InMemoryRunner({ agent: new LlmAgent({ name: "payer", model, tools }) }) };
}

test("parallel calls make a card each, and only the approved one runs, once", async () => {
  const { client, run, key } = connect();
  const { runner, paid } = payer([call("pay", { to: "a" }), call("pay", { to: "b" }), call("look")], DONE);
  const running = runAgent(run, runner, PARAMS);
  const [a, b] = await cards(key, 2);
  expect(a).toMatchObject({ title: "Run pay?", action: { input: { to: "a" } }, editable: false });
  expect(a.context).toBeUndefined();
  await person.decide(b.id);
  await person.decide(a.id, { outcome: "rejected", note: "Not a" });
  expect((await running).output.at(-1).content.parts).toEqual(DONE);
  expect(paid).toEqual(["b"]);

  await client.flush();
  const usage = { inputTokens: 200, outputTokens: 20 };
  expect(await person.run(key)).toMatchObject({ outcome: "succeeded", harness: "google-adk", toolCalls: 3, usage });
  const finished = (await person.events(key)).filter(({ type }) => type === "tool.finished");
  expect(finished.map(({ tool, ok }) => `${tool} ${ok}`).sort()).toEqual(["look undefined", "pay false", "pay true"]);
  expect((await person.request(a.id)).receiptNote).toMatch(/note did not reach/);
});

test("the same call in a later turn is asked again", async () => {
  const { run, key } = connect();
  const { runner, paid } = payer([call("pay", { to: "a" })], [call("pay", { to: "a" })], DONE);
  const running = runAgent(run, runner, PARAMS);
  await person.decide((await person.asked(key)).id);
  await person.decide((await person.asked(key)).id, { outcome: "rejected" });
  await running;
  expect(paid).toEqual(["a"]);
});

test("an expired request does not run the tool", async () => {
  const { runner, paid } = payer([call("pay", { to: "a" })], DONE);
  expect((await runAgent(connect().run, runner, PARAMS, { expiresInSeconds: 0.2 })).kind).toBe("finished");
  expect(paid).toEqual([]);
});

test("a stop withdraws the request, and the next call asks afresh", async () => {
  const { client, run, key } = connect();
  const { runner, paid } = payer([call("pay", { to: "a" })], DONE);
  const running = runAgent(run, runner, PARAMS);
  const { id } = await person.asked(key);
  await person.direct(key, "stop");
  expect(await running).toEqual({ kind: "stopped" });
  await client.flush();
  expect([(await person.request(id)).status, paid]).toEqual(["withdrawn", []]);
  const again = runAgent(run, runner, PARAMS);
  await person.decide((await person.asked(key)).id);
  await again;
  expect(paid).toEqual(["a"]);
});

test("a second process finds the request that the first left", async () => {
  const proxy = await startProxy(server, { intercept: ({ method }) => (method === "GET" ? "hang" : undefined) });
  const first = connect(undefined, proxy.url);
  const gone = new AbortController();
  const { runner, paid } = payer([call("pay", { to: "a" })], DONE);
  runAgent(first.run, runner, { ...PARAMS, abortSignal: gone.signal });
  await person.decide((await person.asked(first.key)).id);
  proxy.faults.intercept = () => "hang";
  expect((await runAgent(connect(first.key).run, runner, PARAMS)).kind).toBe("finished");
  expect(paid).toEqual(["a"]);
  expect((await person.call(`requests?run=${first.key}`)).items).toHaveLength(1);
  gone.abort();
});

test("a request for input is a question, whose answer reaches the model", async () => {
  const { run, key } = connect();
  const { runner, model } = payer([call("adk_request_input", { message: "Pay whom?" })], DONE);
  const running = runAgent(run, runner, PARAMS);
  const card = await person.asked(key);
  expect(card).toMatchObject({ kind: "question", title: "Pay whom?" });
  await person.decide(card.id, { outcome: "answered", answers: { answer: ["The plumber"] } });
  await running;
  expect(model.heard.at(-1)).toContain("The plumber");
});

test("a workflow's request for input resumes it with the answer", async () => {
  const { client, run, key } = connect();
  const heard = [];
  const ask = node(() => new RequestInput({ message: "Which city?" }), { name: "ask" });
  const book = node((_context, city) => heard.push(city), { name: "book" });
  const runner = new InMemoryRunner({ agent: new Workflow({ name: "trip", edges: [["START", ask, book]] }) });
  const running = runAgent(run, runner, PARAMS);
  await person.decide((await person.asked(key)).id, { outcome: "answered", answers: { answer: ["Oslo"] } });
  expect((await running).kind).toBe("finished");
  expect(heard).toEqual(["Oslo"]);
  await client.flush();
  expect((await person.run(key)).graph.edges).toEqual([{ from: "ask", to: "book", count: 1 }]);
});

test("sub-agents are nodes, and a conversation can stay open", async () => {
  const { client, run, key } = connect();
  const subAgents = ["writer", "critic"].map((name) => new LlmAgent({ name, model: new ScriptedLlm(DONE) }));
  const runner = new InMemoryRunner({ agent: new SequentialAgent({ name: "both", subAgents }) });
  await runAgent(run, runner, PARAMS, { outcome: () => null });
  await client.flush();
  const graph = { edges: [{ from: "writer", to: "critic", count: 1 }] };
  expect(await person.run(key)).toMatchObject({ state: "idle", graph });
});

test("the tokens of agents that are called as tools count once, at any depth", async () => {
  const { client, run, key } = connect();
  const twice = (...turns) => new ScriptedLlm(...turns, ...turns);
  const calling = (name, agent) =>
    new LlmAgent({
      name,
      tools: [new AgentTool({ agent })],
      model: twice([call(agent.name, { request: "Go" })], DONE),
    });
  const agent = calling("boss", calling("clerk", new LlmAgent({ name: "intern", model: twice(DONE) })));
  const runner = new InMemoryRunner({ agent });
  await runAgent(client.run(`${key}-before`), runner, PARAMS);
  await runAgent(run, runner, PARAMS);
  await client.flush();
  expect((await person.run(key)).usage).toMatchObject({ inputTokens: 500, outputTokens: 50 });
});

test("a model's error fails the run", async () => {
  const { client, run, key } = connect();
  const { runner } = payer({ errorCode: "429", errorMessage: "Out of quota" });
  await expect(runAgent(run, runner, PARAMS)).rejects.toThrow("Out of quota");
  await client.flush();
  expect((await person.run(key)).outcome).toBe("failed");
});
