// What the hook does with an agent's work: snapshots, checks and review. tests/harnesses has the same with the real CLIs.
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, realpathSync } from "node:fs";
import { hostname } from "node:os";
import { describe, expect, test } from "vitest";
import { isAlive } from "@/cli/machine/is-alive";
import { callerWith, signIn, uniqueKey } from "../support/api";
import { until } from "../support/process";
import { shared } from "../support/shared";
import { bash, conversation, HOOK } from "./support/harness";
import { reviewer } from "./support/reviewer";

// A project of its own, since other files switch Away and Keep going for the default one.
const project = uniqueKey("review");
await reviewer(shared).call("projects", { name: project });
const { token } = await reviewer(shared).call(`projects/${project}/tokens`, { name: "agent" });
const server = { url: shared.url, token };
const person = reviewer(server, token);
const FAILS_UNTIL_FIXED = "grep -q fixed price.txt || { echo the price is wrong; exit 1; }";

/** A conversation in a repository of its own, after its first prompt. */
async function working(options: Parameters<typeof conversation>[2] & { check?: string } = {}) {
  const agent = conversation("claude-code", server, options);
  agent.put("shop/price.txt", "old\n");
  const cwd = realpathSync(agent.path("shop"));
  const env = { PATH: process.env.PATH, HOME: agent.path("") } as never;
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
      cwd,
      env,
      stdio: "pipe",
    });
  git("init", "--initial-branch", "trunk");
  git("add", ".");
  git("commit", "-m", "Start");
  agent.put("shop/notes.txt", "Dirty before the run\n");
  if (options.check) expect((await agent.cli(["checks", "add", `tests=${options.check}`], { cwd })).code).toBe(0);
  const hook = (event: string, fields: object = {}) => agent.hook(event, { cwd, ...fields });
  await hook("UserPromptSubmit", { prompt: "Fix the price" });
  const run = (wanted = (_run) => true) =>
    until(() => person.run(agent.run).then((one) => wanted(one) && one), `a run where ${wanted}`);
  return {
    ...agent,
    key: agent.run,
    cwd,
    git,
    hook,
    run,
    edit: (text: string) => agent.put("shop/price.txt", `${text}\n`),
    events: async (type: string) => (await person.events(agent.run)).filter((event) => event.type === type),
    changed: async () => (await person.call(`runs/${(await run()).id}/changes`)).files.map(({ path }) => path),
    async review(outcome: string, note?: string) {
      const { id, changes } = await run(({ review }) => review.status === "ready");
      await person.call(`runs/${id}/review`, { outcome, tree: changes?.tree, note });
    },
  };
}

describe("snapshots", () => {
  test("a turn's end shows the run's own changes, an unchanged tree sends nothing, and an interrupt sends what there is", async () => {
    const agent = await working();
    agent.edit("new");
    await agent.hook("Stop");
    expect(await agent.changed()).toEqual(["price.txt"]);
    const sent = (await agent.events("snapshot")).length;
    await agent.hook("UserPromptSubmit", { prompt: "Why?" });
    await agent.hook("Stop");
    expect(await agent.events("snapshot")).toHaveLength(sent);
    expect((await agent.run()).review.status).toBe("none");

    await agent.hook("UserPromptSubmit", { prompt: "Add a file" });
    agent.put("shop/half.txt", "half\n");
    await agent.hook("Interrupt");
    await agent.run(({ changes }) => changes.files === 2);
  });

  test("they follow an agent into another worktree, and a look into a third loses nothing", async () => {
    const agent = await working();
    const [second, third] = ["second", "third"].map((name) => `${agent.cwd}-${name}`);
    for (const folder of [second, third]) agent.git("worktree", "add", "--detach", folder);
    await agent.hook("PreToolUse", { ...bash("touch made", "1"), cwd: second });
    agent.put("shop-second/made", "made\n");
    await agent.hook("PreToolUse", { ...bash("ls", "2"), cwd: third });
    await agent.hook("Stop", { cwd: third });
    expect(await agent.changed()).toEqual(["made"]);
  });

  test("a folder without git is a blind spot, and under `loop` the hook leaves the work to it", async () => {
    const agent = conversation("claude-code", server, { headless: true });
    await agent.hook("UserPromptSubmit", { prompt: "Go" });
    expect(await agent.hook("Stop")).toBeNull();
    const run = await person.run(agent.run);
    expect(run).toMatchObject({ state: "finished", changes: null });
    expect(run.blindSpots).toContainEqual(expect.stringMatching(/git/i));

    const looped = await working({
      headless: true,
      check: "false",
      env: { LOOPWATCH_LOOP: "1", LOOPWATCH_REVIEW: "1" },
    });
    looped.edit("new");
    expect(await looped.hook("Stop")).toBeNull();
    expect(await looped.run()).toMatchObject({ state: "finished", changes: null });
  });

  test("a push that is put to a person shows what it would send", async () => {
    const agent = await working({ headless: true });
    agent.git("init", "--bare", agent.path("remote"));
    agent.git("remote", "add", "origin", agent.path("remote"));
    agent.git("push", "-u", "origin", "trunk");
    agent.edit("new");
    agent.git("commit", "-am", "Raise the price");
    const told = agent.hook("PermissionRequest", bash("git push"));
    const card = await person.asked(agent.key);
    expect(card.push).toMatchObject({
      branch: "trunk",
      commits: [{ subject: "Raise the price" }],
      files: [{ path: "price.txt" }],
    });
    expect(await agent.changed()).toEqual(["price.txt"]);
    await person.decide(card.id);
    await told;
  });
});

describe("checks", () => {
  const UNTIL_RELEASED = "touch ../began; until test -f ../released; do sleep 0.1; done";

  test("at the desk they run after the hook has returned, and a failure is not sent back", async () => {
    const agent = await working({ check: `${UNTIL_RELEASED}; ${FAILS_UNTIL_FIXED}` });
    agent.edit("new");
    expect(await agent.hook("Stop")).toBeNull();
    const { state, changes } = await agent.run(({ checkingSince }) => checkingSince);
    expect(state).toBe("idle");
    agent.put("released", "");
    await agent.run(({ checkingSince }) => !checkingSince);
    expect(await agent.events("verdict")).toMatchObject([{ ok: false, tree: changes.tree }]);
  });

  test("a new turn ends those that run, and the next turn's end runs them again", async () => {
    const agent = await working({ check: UNTIL_RELEASED });
    agent.edit("new");
    await agent.hook("Stop");
    await agent.run(({ checkingSince }) => checkingSince);
    await agent.hook("UserPromptSubmit", { prompt: "One more thing" });
    await agent.run(({ checkingSince }) => !checkingSince);
    expect(await person.verdicts(agent.key)).toEqual([]);
    agent.put("released", "");
    await agent.hook("Stop");
    await agent.run(({ verified }) => verified);
  });

  test("unattended, failures go back three times, then a person is asked, and their answer allows three more", async () => {
    const agent = await working({ headless: true, check: FAILS_UNTIL_FIXED });
    const sentBack = { decision: "block", reason: expect.stringContaining("the price is wrong") };
    for (const text of ["one", "two", "two"]) {
      agent.edit(text);
      expect(await agent.hook("Stop")).toEqual(sentBack);
    }
    const told = agent.hook("Stop");
    const card = await person.asked(agent.key);
    expect(card).toMatchObject({
      title: expect.stringContaining("still fail"),
      context: expect.stringContaining("the price is wrong"),
    });
    await person.decide(card.id, { outcome: "answered", answers: { answer: ["Write fixed."] } });
    expect((await told).reason).toContain("Write fixed.");
    agent.edit("three");
    expect(await agent.hook("Stop")).toEqual(sentBack);
    agent.edit("fixed");
    expect(await agent.hook("Stop")).toBeNull();
    expect(await agent.run()).toMatchObject({ state: "finished", verified: true, review: { status: "ready" } });
  });

  test("a pass stands after a step that looked like an edit and changed nothing", async () => {
    const agent = await working({ headless: true, check: "true" });
    agent.edit("new");
    await agent.hook("Stop");
    const input = { file_path: agent.path("notes.md"), content: "Notes" };
    await agent.hook("PostToolUse", { tool_name: "Write", tool_input: input, tool_use_id: "1", tool_response: {} });
    expect((await agent.run()).verified).toBe(false);
    await agent.hook("Stop");
    expect(await agent.run()).toMatchObject({ verified: true, changes: { files: 1 } });
    expect(await person.verdicts(agent.key)).toHaveLength(1);
  });

  test("killing the process that runs them ends them, and the turn", async () => {
    const agent = await working({ headless: true, check: "sleep 600 & echo $PPID $! > ../p; mv ../p ../pids; wait" });
    agent.edit("new");
    const told = agent.hook("Stop");
    await until(() => existsSync(agent.path("pids")));
    const [holder, check] = readFileSync(agent.path("pids"), "utf8").split(" ").map(Number);
    await agent.run(({ checkingSince }) => checkingSince);
    process.kill(holder, "SIGKILL");
    expect(await told).toBeNull();
    await until(() => !isAlive(check));
    expect(await agent.run(({ checkingSince }) => !checkingSince)).toMatchObject({ verified: false });
  });

  test("a broken environment is not the agent's fault", async () => {
    const agent = await working({ headless: true, check: "vitest-is-not-installed run" });
    agent.edit("new");
    expect(await agent.hook("Stop")).toBeNull();
    expect(await agent.run()).toMatchObject({ verified: false, findings: [{ reason: "broken_environment" }] });
  });

  test("a pause is taken while they run, and holds their failures back until the run is resumed", async () => {
    const agent = await working({ headless: true, check: `${UNTIL_RELEASED}; ${FAILS_UNTIL_FIXED}` });
    agent.edit("new");
    const told = agent.hook("Stop");
    await until(() => existsSync(agent.path("began")));
    await person.direct(agent.key, "pause");
    await agent.run(({ state }) => state === "paused");
    agent.put("released", "");
    await agent.run(({ checkingSince }) => !checkingSince);
    expect(await agent.events("run.sent_back")).toEqual([]);
    await person.direct(agent.key, "resume");
    expect((await told).reason).toContain("the price is wrong");
  });

  test("a stop ends them and the turn", async () => {
    const agent = await working({ headless: true, check: UNTIL_RELEASED });
    agent.edit("new");
    const told = agent.hook("Stop");
    await until(() => existsSync(agent.path("began")));
    await person.direct(agent.key, "stop");
    expect(await told).toMatchObject({ continue: false });
    expect(await agent.run(({ checkingSince }) => !checkingSince)).toMatchObject({ outcome: "cancelled" });
    expect(await person.verdicts(agent.key)).toEqual([]);
  });
});

describe("review", () => {
  test("a headless agent that waits gets a long review whole, in parts, and ends on Accept", async () => {
    const agent = await working({ headless: true, env: { LOOPWATCH_REVIEW: "1" } });
    agent.edit("new");
    const first = agent.hook("Stop");
    const points = Array.from({ length: 600 }, (_, index) => `Point number ${index}.`);
    await agent.review("sent_back", points.join("\n"));
    const parts = [(await first).reason];
    expect((await agent.run()).review.deliveredAt).toBeUndefined();
    parts.push((await agent.hook("PostToolUse", bash("ls", "1"))).hookSpecificOutput.additionalContext);
    expect(parts.map((part) => [part.slice(0, 12), part.length < 10_000])).toEqual([
      ["[Part 1 of 2", true],
      ["[Part 2 of 2", true],
    ]);
    expect(parts.join("\n").match(/Point number \d+\./g)).toEqual(points);
    await agent.run(({ review }) => review.deliveredAt);

    const second = agent.hook("Stop");
    await agent.review("accepted");
    expect(await second).toBeNull();
    expect(await agent.run()).toMatchObject({ state: "finished", review: { status: "accepted" } });
  });

  test("a headless agent that ends with a question is known to have exited, and its screen offers `resume`", async () => {
    const agent = await working({ headless: true });
    agent.edit("new");
    await agent.hook("PostToolUse", bash('loopwatch idle needs_person "Which rate?"', "1"));
    await agent.hook("Stop");
    await agent.review("sent_back", "Use 19%.");
    const { id, idle } = await agent.run();
    expect(idle).toMatchObject({ reason: "needs_person", exited: true });
    const browser = callerWith(server.url, { cookie: (await signIn(server.url)).cookie });
    expect((await browser.get(`/runs/${id}`)).text).toContain(`loopwatch resume ${agent.key}`);
  });

  test("`resume` starts the saved harness in the saved folder, once, and says why when it cannot", async () => {
    const agent = await working({ headless: true });
    const resume = (key = agent.key, PATH = `${agent.path("bin")}:${process.env.PATH}`) =>
      agent.cli(["resume", key], { env: { PATH } });
    const refusal = (words: string) => ({ code: 2, stderr: expect.stringContaining(words) });
    agent.edit("new");
    await agent.hook("Stop");
    await agent.hook("SessionEnd");
    expect(await resume()).toMatchObject(refusal("Nothing that was sent back"));
    expect(await resume("unheard-of")).toMatchObject(refusal("No run has the key"));
    const elsewhere = uniqueKey();
    await person.send(elsewhere, { type: "run.started", harness: "codex", host: `not-${hostname()}` });
    expect(await resume(elsewhere)).toMatchObject(refusal(`was on not-${hostname()}`));

    await agent.review("sent_back", "Round it; $(touch pwned)");
    expect(await resume(agent.key, agent.path("bin"))).toMatchObject(refusal("The review is still waiting"));
    const payload = JSON.stringify({
      session_id: agent.key,
      cwd: agent.cwd,
      hook_event_name: "UserPromptSubmit",
      prompt: "Round it",
    });
    agent.put(
      "bin/claude",
      `#!/bin/sh\npwd; printf '<%s>' "$@"; echo '${payload}' | '${process.execPath}' '${HOOK}' claude-code`,
    );
    chmodSync(agent.path("bin/claude"), 0o755);
    const { code, stdout } = await resume();
    expect([code, stdout.split("\n")[0]]).toEqual([0, agent.cwd]);

    expect(stdout.endsWith(`Round it; $(touch pwned)><--resume><${agent.key}>`), stdout).toBe(true);
    await agent.run(({ review }) => review.deliveredAt);
    expect(await resume()).toMatchObject(refusal("Nothing that was sent back"));
  });
});
