import { AIMessage } from "@langchain/core/messages";
import { fakeModel } from "@langchain/core/testing";
import { interrupt, MemorySaver, MessagesAnnotation, Send, START, StateGraph } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { createAgent, humanInTheLoopMiddleware, tool } from "langchain";
import { runGraph } from "loopwatch/langgraph";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { until } from "../support/process";
import { cards, connect, person } from "./support";

const INPUT = { messages: [{ role: "user", content: "Pay them" }] };
const usage_metadata = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
const toolReplies = ({ output }) => output.messages.filter((one) => one.type === "tool").map((one) => one.content);

describe.each(["batched", "per_call"])("the middleware, %s", (interruptMode) => {
  /** An agent whose model calls `pay` for each name at once. */
  function payer(names, { allowed = true, work = async () => {} } = {}) {
    const paid = [];
    const schema = z.object({ to: z.string() });
    const pay = tool(
      async ({ to }) => {
        paid.push(to);
        await work();
        return `paid ${to}`;
      },
      { name: "pay", description: "Pays", schema },
    );
    const tool_calls = names.map((to, index) => ({ id: `call-${index}`, name: "pay", args: { to } }));
    const agent = createAgent({
      model: fakeModel()
        .respond(new AIMessage({ content: "", tool_calls, usage_metadata }))
        .respond(new AIMessage({ content: "All done", usage_metadata })),
      tools: [pay],
      middleware: [humanInTheLoopMiddleware({ interruptOn: { pay: allowed }, interruptMode })],
      checkpointer: new MemorySaver(),
    });
    return { agent, paid };
  }

  test("parallel calls make a card each, and answered in reverse order each gets its own decision", async () => {
    const { client, run, key } = connect();
    const { agent, paid } = payer(["a", "b", "c"]);
    const running = runGraph(run, agent, INPUT);
    const [a, b, c] = await cards(key, 3);
    expect(a).toMatchObject({ title: "Run pay?", action: { tool: "pay", input: { to: "a" } }, editable: true });
    await person.decide(c.id, { outcome: "approved", input: { to: "z" } });
    await person.decide(b.id, { outcome: "rejected", note: "Not b" });
    expect(paid).toEqual([]);
    await person.decide(a.id);

    expect(toolReplies(await running)).toContain("Not b");
    expect(paid.sort()).toEqual(["a", "z"]);
    await client.flush();
    const usage = { inputTokens: 200, outputTokens: 20 };
    expect(await person.run(key)).toMatchObject({ outcome: "succeeded", harness: "langgraph", toolCalls: 2, usage });
    expect(await person.request(a.id)).toMatchObject({ applied: true, resumedAt: expect.any(String) });
  });

  test("two identical calls are two requests", async () => {
    const { run, key } = connect();
    const { agent, paid } = payer(["a", "a"]);
    const running = runGraph(run, agent, INPUT);
    const [first, second] = await cards(key, 2);
    await person.decide(first.id);
    await person.decide(second.id, { outcome: "rejected" });
    await running;
    expect(paid).toEqual(["a"]);
  });

  test("an expired request does not run the tool, and the model is told that nobody decided", async () => {
    const { agent, paid } = payer(["a"]);
    const ending = await runGraph(connect().run, agent, INPUT, {}, { expiresInSeconds: 0.2 });
    expect(toolReplies(ending)).toEqual([expect.stringContaining("Nobody decided in time")]);
    expect(paid).toEqual([]);
  });

  test("a rejection that the interrupt does not allow leaves the graph paused", async () => {
    const { run, key } = connect();
    const { agent, paid } = payer(["a"], { allowed: { allowedDecisions: ["approve"] } });
    const running = runGraph(run, agent, INPUT);
    const card = await person.asked(key);
    expect(card.editable).toBe(false);
    await person.decide(card.id, { outcome: "rejected" });
    expect((await running).kind).toBe("unanswered");
    expect(paid).toEqual([]);
  });

  test("a tool that a person answers for is a question", async () => {
    const { run, key } = connect();
    const { agent, paid } = payer(["a"], { allowed: { allowedDecisions: ["respond"] } });
    const running = runGraph(run, agent, INPUT);
    await person.decide((await person.asked(key)).id, { outcome: "answered", answers: { answer: ["Paid in cash"] } });
    expect(toolReplies(await running)).toEqual(["Paid in cash"]);
    expect(paid).toEqual([]);
  });

  test("an approval whose tool never came back is not used a second time", async () => {
    const { run, key } = connect();
    const { agent, paid } = payer(["a"], { work: () => (paid.length === 1 ? new Promise(() => {}) : null) });
    runGraph(run, agent, INPUT);
    await person.decide((await person.asked(key)).id);
    await until(() => paid.length === 1);

    const restarted = runGraph(connect(key).run, agent, INPUT);
    const again = await person.asked(key);
    expect(again.context).toMatch(/may already have run|runs again from its start/);
    expect(paid).toEqual(["a"]);
    await person.decide(again.id);
    expect((await restarted).kind).toBe("finished");
    expect(paid).toEqual(["a", "a"]);
  });
});

describe("tools that interrupt by themselves", () => {
  function toolsOnly(route) {
    const paid = [];
    const execute = ({ to }) =>
      interrupt({ kind: "approval", title: `Pay ${to}?` }).outcome === "approved" && paid.push(to);
    const pay = tool(execute, { name: "pay", description: "Pays", schema: z.object({ to: z.string() }) });
    const builder = new StateGraph(MessagesAnnotation).addNode("tools", new ToolNode([pay]));
    return { paid, graph: builder.addConditionalEdges(START, route).compile({ checkpointer: new MemorySaver() }) };
  }
  const calling = (...names) => ({
    messages: [new AIMessage({ content: "", tool_calls: names.map((to) => ({ id: to, name: "pay", args: { to } })) })],
  });

  test("in a task each, get their own decisions and count as one call each", async () => {
    const { client, run, key } = connect();
    const { graph, paid } = toolsOnly(() => ["a", "b"].map((to) => new Send("tools", calling(to))));
    const running = runGraph(run, graph, calling("a", "b"));
    const [a, b] = await cards(key, 2);
    await person.decide(b.id);
    await person.decide(a.id, { outcome: "rejected" });
    await running;
    expect(paid).toEqual(["b"]);
    await client.flush();
    expect((await person.run(key)).toolCalls).toBe(2);
  });

  test("in one task, are refused before anyone is asked", async () => {
    const { run, key } = connect();
    const { graph, paid } = toolsOnly(() => "tools");
    await expect(runGraph(run, graph, calling("a", "b"))).rejects.toMatchObject({ code: "shared_interrupt" });
    expect([paid, await person.pending(key)]).toEqual([[], []]);
  });
});
