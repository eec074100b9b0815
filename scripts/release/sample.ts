import type { apiOf } from "../../tests/support/api";
import { addPerson } from "../../tests/support/people";
import { changeSetOf, diffOf } from "../../tests/support/snapshots";

type Api = ReturnType<typeof apiOf>;

const RUNS = ["finished", "helper", "waiting"];

const failing = (names: string[]) => ({
  type: "verdict",
  ok: names.length === 0,
  commit: "1a2b3c4d5e6f",
  checks: [{ name: "tests", passed: 9 - names.length, failed: names.length, failing: names }],
});

async function make(api: Api, path: string, body: object, method = "POST"): Promise<void> {
  const { status, text } = await api.owner.call(method, path, body);
  if (status >= 300) throw new Error(`${method} ${path} answered ${status}: ${text}`);
}

/** Reviewed work, a price, and a restricted project with a member. */
async function fillReviewAndTeam(api: Api): Promise<void> {
  await make(api, "prices", { model: "in-house", input: 2, output: 10 }, "PUT");
  await api.send(
    "reviewed",
    { type: "run.started", title: "Round the totals", review: true },
    { type: "item", item: "round", title: "Round to cents", state: "done" },
    { type: "usage", model: "in-house", inputTokens: 500_000, outputTokens: 20_000 },
    { type: "snapshot", tree: "after", base: "before", ...(await changeSetOf(api, diffOf("total.js", "a\n", "b\n"))) },
    { type: "run.finished", outcome: "succeeded" },
  );
  await make(api, `runs/${(await api.run("reviewed")).id}/review`, { outcome: "accepted", tree: "after" });

  const member = await addPerson(api.url, "viewer");
  await make(api, `projects/second/members/${member.id}`, { role: "reviewer" }, "PUT");
  await make(api, "projects/second/settings", { restricted: true, budgetUsdPerDay: 50 }, "PATCH");
  await make(api, "projects/second/tokens", { name: "laptop", ownerId: member.id });
}

/** Null for a sample from before there were reviews. */
async function readReviewAndTeam(api: Api) {
  const read = async (path: string) => (await api.owner.get(path)).body;
  const [run] = (await read("runs?key=reviewed")).items;
  if (!run) return null;
  const { review, plan, usage } = run;
  return {
    review,
    plan,
    usage,
    changes: await read(`runs/${run.id}/changes`),
    members: await read("projects/second/members"),
    settings: await read("projects/second/settings"),
  };
}

/** A small installation with something of each kind in it. */
export async function fillSample(api: Api): Promise<void> {
  const tryAgain = { type: "tool.finished", tool: "Bash", input: "make", output: "Error: no rule", ok: false };
  await api.send(
    "finished",
    { type: "run.started", title: "Fix the login 登录", goal: "All tests pass", task: "fix", branch: "main" },
    ...Array.from({ length: 6 }, () => tryAgain),
    failing(["login", "logout"]),
    { type: "usage", model: "small", inputTokens: 1200, outputTokens: 80, costUsd: 0.02 },
    { type: "x_own", x_field: { kept: [1, "two"] } },
  );
  await api.send("helper", { type: "run.started", parent: "finished" }, { type: "run.finished", outcome: "succeeded" });
  const push = { action: { tool: "Bash", input: { command: "git push" } }, editable: true };
  const approval = await api.ask("finished", push);
  await api.decide(approval.id, { outcome: "approved", input: { command: "git push --dry-run" }, note: "Dry first" });
  const question = await api.ask("finished", { kind: "question", title: "Which store?" });
  await api.decide(question.id, { outcome: "answered", answers: { answer: ["Postgres"] } });
  await api.send(
    "finished",
    { type: "receipt", of: approval.id },
    { type: "receipt", of: question.id },
    failing([]),
    { type: "effect", summary: "Pushed", undo: "git revert 1a2b3c4" },
    { type: "run.finished", outcome: "succeeded" },
  );

  await api.ask("waiting", push);
  await api.direct("waiting", { kind: "steer", text: "Try the other branch" });
  await make(api, "projects", { name: "second" });
  await make(api, "rules", {
    project: "default",
    outcome: "approved",
    match: { kind: "command", command: "npm test" },
  });
  await fillReviewAndTeam(api);
}

/** What the sample holds that neither the clock nor a better diagnosis may change. */
export async function readSample(api: Api): Promise<Record<string, unknown>> {
  const read = async (path: string) => (await api.owner.get(path)).body.items;
  const held: Record<string, unknown> = {
    requests: await read("requests"),
    rules: await read("rules"),
    projects: await read("projects"),
    directives: (await api.agent.get("directives?run=waiting")).body.items,
    audit: await read("audit"),
    reviewAndTeam: await readReviewAndTeam(api),
  };
  for (const key of RUNS) {
    const { id, title, state, outcome, verified, usage } = await api.run(key);
    held[key] = { id, title, state, outcome, verified, usage, events: await api.events(key) };
  }
  // Links start with the address that the server happens to have.
  return JSON.parse(JSON.stringify(held).replaceAll(api.url, ""));
}
