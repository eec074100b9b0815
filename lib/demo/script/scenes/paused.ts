import type { DemoAgent, Scene } from "../agent";
import { tests } from "../checks";

const graph = {
  nodes: ["plan", "write", "test", "review", "publish"],
  edges: [
    { from: "plan", to: "write" },
    { from: "write", to: "test" },
    { from: "test", to: "write" },
    { from: "test", to: "review" },
    { from: "review", to: "publish" },
  ],
};

function visit(agent: DemoAgent, node: string, work: () => void): void {
  agent.report({ type: "node.started", node });
  work();
  agent.report({ type: "node.finished", node, ok: true });
}

/** An agent cannot pause itself, so `resetDemo` leaves a pause for this one to find. */
export const paused: Scene = {
  key: "api-client",
  details: {
    title: "Regenerate the API client",
    goal: "The client covers version 2, and its tests pass",
    harness: "langgraph",
    repo: "api",
    branch: "client-v2",
    graph,
  },
  past(agent) {
    visit(agent, "plan", () => agent.read("openapi.json"));
    visit(agent, "write", () => agent.edit("client/orders.ts", "/v1/orders", "/v2/orders"));
    visit(agent, "test", () => agent.check(tests(64, ["client › pages orders"], "Expected a cursor, received 2")));
    visit(agent, "write", () => agent.edit("client/pages.ts", "page + 1", "reply.next"));
    visit(agent, "test", () => agent.check(tests(64)));
    agent.say("The client is regenerated and its tests pass. The review is next.");
  },
  async live(agent) {
    await agent.work(10);
    visit(agent, "review", () => agent.read("client/orders.ts"));
    await agent.work(3);
    visit(agent, "publish", () => agent.check(tests(64)));
    agent.finish("succeeded", "The client covers version 2.");
  },
};
