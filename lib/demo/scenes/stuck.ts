import { lint, tests, types } from "../agent/check-results";
import type { Scene } from "../agent/demo-agent";
import { harnessAt } from "./harness";

const FAILING = [
  "renews on day 29",
  "renews after a clock change",
  "renews twice in a row",
  "rejects a revoked token",
  "rotates the token",
  "keeps the scopes",
  "rejects another user's token",
  "sets the cookie",
  "logs the renewal",
  "rejects an empty token",
  "answers in JSON",
  "needs no password",
].map((name) => `refresh › ${name}`);

const failing = (count: number) => tests(96, FAILING.slice(0, count), "Expected 200, received 401");

const GUESSES = [
  "token.expiresAt > now",
  "token.expiresAt >= now",
  "token.expiresAt + LEEWAY >= now",
  "new Date(token.expiresAt) >= new Date(now)",
  "Number(token.expiresAt) - now > -LEEWAY",
  "!isBefore(token.expiresAt, now)",
];

export const stuck: Scene = {
  key: "refresh-tokens",
  details: {
    title: "Refresh expired tokens",
    goal: "All auth tests pass, with no change to the API",
    ...harnessAt(0),
    repo: "auth",
    branch: "refresh-tokens",
  },
  past(agent) {
    agent.read("src/refresh.ts");
    agent.check(types(2), lint, failing(12));
    agent.edit("src/routes.ts", "export default router;", 'router.post("/refresh", refresh);\nexport default router;');
    agent.check(types(), lint, failing(9));
    agent.read("src/tokens.ts");
    agent.edit("src/tokens.ts", "return sign(user);", "return sign(user, previous.scopes);");
    agent.check(types(), lint, failing(5));
    agent.edit("src/revoke.ts", "return false;", "return revoked.has(token.id);");
    agent.check(types(), lint, failing(3));
    for (const [index, guess] of GUESSES.slice(1).entries()) {
      for (const file of ["tests/refresh.test.ts", "src/clock.ts", "src/tokens.ts"]) agent.read(file);
      agent.edit("src/refresh.ts", GUESSES[index] ?? "", guess);
      agent.check(types(), lint, failing(3));
    }
    agent.say("The comparison still looks right to me. I will try another way of writing it.");
  },
  async live(agent) {
    await agent.work(Number.POSITIVE_INFINITY);
    await agent.work(2);
    agent.say("I see it now: `expiresAt` is in seconds, and `now` is in milliseconds.");
    agent.edit("src/clock.ts", "Date.now()", "Math.floor(Date.now() / 1000)");
    await agent.work(2);
    agent.check(types(), lint, failing(0));
    await agent.finishAfterReview("Expired tokens are refreshed, and all 96 tests pass.");
  },
};
