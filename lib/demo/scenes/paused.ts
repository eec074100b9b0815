import { tests } from "../agent/check-results";
import type { Scene } from "../agent/demo-agent";
import { harnessAt } from "./harness";

/** An agent cannot pause itself, so `resetDemo` leaves a pause for this one to find. */
export const paused: Scene = {
  key: "api-client",
  details: {
    title: "Regenerate the API client",
    goal: "The client covers version 2, and its tests pass",
    ...harnessAt(2),
    repo: "api",
    branch: "client-v2",
  },
  past(agent) {
    agent.read("openapi.json");
    agent.edit("client/orders.ts", "/v1/orders", "/v2/orders");
    agent.check(tests(64, ["client › pages orders"], "Expected a cursor, received 2"));
    agent.say("Orders are on version 2. Paging is next.");
  },
  async live(agent) {
    // Without this, a slow server would deliver the pause after the scene had finished.
    await agent.workUntilDirected();
    await agent.work(10);
    agent.edit("client/pages.ts", "page + 1", "reply.next");
    await agent.work(3);
    agent.check(tests(64));
    await agent.finishAfterReview("The client covers version 2.");
  },
};
