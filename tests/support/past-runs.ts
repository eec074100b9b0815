import type { apiOf } from "./api";

type Api = ReturnType<typeof apiOf>;

export const [GOOD_COMMIT, LATER_COMMIT] = ["a1b2c3d4e5f60718293a4b5c6d7e8f9012345678", "0fedcba987654321"];

export const testsVerdict = (failing: string[], more: object = {}) => ({
  type: "verdict",
  ok: failing.length === 0,
  judge: "ci",
  checks: [{ name: "tests", passed: 20 - failing.length, failed: failing.length, failing }],
  ...more,
});

/** Dates events a minute apart, the last of them `endedMinutesAgo`. */
const minuteByMinute = (events: object[], endedMinutesAgo = 1, now = Date.now()) =>
  events.map((event, at) => ({ at: now - (events.length - 1 - at + endedMinutesAgo) * 60_000, ...event }));

/** A run that passed at one commit, and then had another approved and pushed. Gives its id. */
export async function sendShippedRun(api: Api, key: string, now = Date.now()): Promise<string> {
  const facts = { title: "Fix the login redirect", goal: "Send people back to the page that they came from." };
  const call = (inputTokens: number) => ({ type: "usage", inputTokens, outputTokens: 500 });
  const { runs } = await api.send(
    key,
    ...minuteByMinute(
      [
        {
          type: "run.started",
          ...facts,
          harness: "codex",
          model: "big-1",
          branch: "fix/login",
          limits: { costUsd: 5 },
        },
        { type: "tool.finished", tool: "Bash", input: { command: "npm test" }, output: "Error: no session", ok: false },
        ...[20_000, 90_000, 170_000].map(call),
        { type: "context.grew", tokens: 170_000, window: 200_000, text: "The context holds 170,000 tokens." },
        testsVerdict(["login › keeps the query"]),
        { type: "context.compacted", text: "The conversation was compacted." },
        ...[30_000, 50_000].map(call),
        testsVerdict(["logout › clears the cookie"]),
        testsVerdict([], { id: "the/pass", commit: GOOD_COMMIT }),
      ],
      1,
      now,
    ),
  );
  const action = { tool: "Bash", input: { command: "git push origin fix/login" } };
  const push = await api.ask(key, { title: "Push the fix?", action, commit: LATER_COMMIT });
  await api.decide(push.id, { outcome: "approved", note: "Schön, ship it", shown: ["Verified: 20 tests pass"] });
  await api.send(
    key,
    { type: "effect", summary: "Committed the fix", commit: GOOD_COMMIT.slice(0, 8) },
    {
      type: "effect",
      summary: "Opened a pull request",
      commit: LATER_COMMIT,
      url: "https://example.com/shop/pull/12/files",
      undo: "gh pr close 12",
    },
  );
  return runs[0].id;
}

/** Plan, implement, three checks side by side, and a review that has sent the work back once and now waits. */
export async function sendGraphRun(api: Api, key: string): Promise<string> {
  const checks = ["lint", "types", "tests"];
  const edges = [
    ["plan", "implement"],
    ...checks.flatMap((check) => [
      ["implement", check],
      [check, "review"],
    ]),
    ["review", "implement"],
    ["review", "ship"],
    ["plan", "ship"],
  ];
  const [start, finish] = ["node.started", "node.finished"].map((type) => (node: string) => ({ type, node }));
  const round = (failing: string[]) => [
    start("implement"),
    finish("implement"),
    ...checks.map(start),
    testsVerdict(failing, { node: "tests" }),
    ...checks.map(finish),
    start("review"),
  ];
  const started = { type: "run.started", title: "Add coupon codes", harness: "langgraph", graph: { edges } };
  const events = [
    started,
    start("plan"),
    finish("plan"),
    ...round(["coupon › expires"]),
    finish("review"),
    ...round([]),
  ];
  const { runs } = await api.send(key, ...minuteByMinute(events));
  await api.ask(key, { title: "Ship the coupon codes?" });
  return runs[0].id;
}

/** A parent with a finished child, a working one, and under that a stuck one. Gives the parent's id. */
export async function sendFamily(api: Api, key: string): Promise<string> {
  const started = (title: string, parent?: string) => ({ type: "run.started", title, parent });
  const failing = {
    type: "tool.finished",
    tool: "Bash",
    input: { command: "make" },
    output: "Error: no rule",
    ok: false,
  };
  const done = [started("Read the schema", key), testsVerdict([]), { type: "run.finished", outcome: "succeeded" }];
  const { runs } = await api.send(key, ...minuteByMinute([started("Move to the new database")], 14));
  await api.send(`${key}-1`, ...minuteByMinute(done, 10));
  await api.send(
    `${key}-2`,
    ...minuteByMinute([started("Port the queries", key), ...Array(10).fill({ type: "heartbeat" })]),
  );
  await api.send(`${key}-3`, ...minuteByMinute([started("Build the driver", `${key}-2`), ...Array(7).fill(failing)]));
  return runs[0].id;
}
