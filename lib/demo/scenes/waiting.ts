import { lint, tests, types } from "../agent/check-results";
import type { Scene } from "../agent/demo-agent";
import { harnessAt } from "./harness";

const TOTALS = ["checkout › applies the coupon once", "checkout › rounds tax per line", "cart › keeps the total"];
const PUSH = "git push origin main";

/** The command that the person approved, which they may have edited. */
function commandIn(input: unknown): string {
  return typeof input === "object" && input !== null && "command" in input ? String(input.command) : PUSH;
}

export const commandApproval: Scene = {
  key: "checkout-fix",
  details: {
    title: "Fix the double discount at checkout",
    goal: "A coupon is applied once, and all tests pass",
    ...harnessAt(1),
    repo: "shop",
    branch: "main",
  },
  past(agent) {
    agent.read("src/checkout/total.ts");
    agent.check(types(), lint, tests(214, TOTALS, "Expected 45.00, received 40.50"));
    agent.read("src/checkout/coupon.ts");
    agent.edit("src/checkout/total.ts", "applyCoupon(applyCoupon(sum))", "applyCoupon(sum)");
    agent.check(types(), lint, tests(214, TOTALS.slice(1, 2), "Expected 3.71, received 3.72"));
    agent.edit("src/checkout/tax.ts", "round(sum(lines) * rate)", "sum(lines.map((line) => round(line * rate)))");
    agent.commit("b7e03d5");
    agent.check(types(), lint, tests(214));
    agent.say("The coupon was applied in both the cart and the checkout. It is now applied once, and 214 tests pass.");
  },
  async live(agent) {
    const answer = await agent.askToUse(
      "Bash",
      { command: PUSH },
      { push: agent.pushPreview("main", "Apply a coupon once") },
    );
    const approved = answer.outcome === "approved";
    agent.say(approved ? "Pushing now." : `I will not push. ${answer.note ?? ""}`.trim());
    await agent.work(2);
    if (approved) {
      agent.shell(commandIn(answer.input), "4f2a9c1..b7e03d5  main -> main");
      agent.report({ type: "effect", summary: "Pushed to main", commit: "b7e03d5" });
    }
    agent.check(types(), lint, tests(214));
    await agent.finishAfterReview(approved ? "The fix is pushed." : "The fix is committed, and was not pushed.");
  },
};

const SESSIONS = ["session › lasts 30 days", "session › survives a restart", "session › ends on sign-out"];
const config = (days: number) => `  accessMinutes: 15,\n  sessionDays: ${days},\n  rotate: true,`;

export const diffApproval: Scene = {
  key: "remember-me",
  details: {
    title: "Add “Remember me” to sign-in",
    goal: "All session tests pass, with no change to the API",
    ...harnessAt(0),
    repo: "auth",
    branch: "remember-me",
  },
  past(agent) {
    agent.read("src/session.ts");
    agent.check(types(), tests(88, SESSIONS, "Expected a session, received none"));
    agent.edit("src/session.ts", "const store = new Map();", "const store = openSessionTable();");
    agent.edit("src/sign-out.ts", "cookies.clear();", "cookies.clear();\nawait store.delete(id);");
    agent.check(types(), tests(88, SESSIONS.slice(0, 1), "Expected 30, received 7"));
    agent.read("config/auth.ts");
    agent.say("The tests expect 30 days but the config says 7. I can change the config. That also affects production.");
  },
  async live(agent) {
    const answer = await agent.askToUse("Edit", {
      file_path: "config/auth.ts",
      old_string: config(7),
      new_string: config(30),
    });
    const approved = answer.outcome === "approved";
    agent.say(approved ? "Changing the config." : `I will leave the config alone. ${answer.note ?? ""}`.trim());
    await agent.work(2);
    if (approved) agent.edit("config/auth.ts", config(7), config(30));
    else agent.edit("src/session.ts", "config.sessionDays", "remember ? 30 : config.sessionDays");
    await agent.work(2);
    agent.check(types(), tests(88));
    await agent.finishAfterReview(approved ? "Sessions now last 30 days." : "Only remembered sessions last 30 days.");
  },
};

const LIMITER = ["limiter › counts across servers", "limiter › resets after a minute"];

export const question: Scene = {
  key: "rate-limit",
  details: {
    title: "Rate-limit the public API",
    goal: "100 calls a minute for each key, across all servers",
    ...harnessAt(2),
    repo: "api",
    branch: "rate-limit",
  },
  past(agent) {
    agent.read("src/middleware/index.ts");
    agent.check(types(), tests(131, LIMITER, "Expected 429, received 200"));
    agent.edit("src/middleware/index.ts", "app.use(auth);", "app.use(auth);\napp.use(limiter);");
    agent.check(types(), tests(131, LIMITER.slice(0, 1), "Expected 429, received 200"));
    agent.say("Counting in memory works on one server only. The counters need a store that all three share.");
  },
  async live(agent) {
    const text = "Where should the counters live?";
    const options = [
      { label: "Postgres", description: "Already running. Adds one write to each call.", recommended: true },
      { label: "Redis", description: "Faster, but one more service to run." },
    ];
    const answer = await agent.ask({ kind: "question", title: text, questions: [{ id: "store", text, options }] });
    const store = answer.answers?.store?.join(", ") ?? "Postgres";
    agent.say(`Going with: ${store}`);
    await agent.work(2);
    agent.edit("src/middleware/limiter.ts", "new MemoryCounters()", `sharedCounters(${JSON.stringify(store)})`);
    await agent.work(2);
    agent.check(types(), tests(131));
    await agent.finishAfterReview("The limit holds across servers.");
  },
};
