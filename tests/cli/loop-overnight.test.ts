import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { CLI, isolatedEnv, until } from "../support/process";
import { shared as server } from "../support/shared";
import { reviewer } from "./support/reviewer";
import { workspace } from "./support/workspace";

const person = reviewer(server);

function startLoop(agent: string, { flags = [] as string[], check = "test -e fixed", input = "" } = {}) {
  const [run, user] = [uniqueKey(), workspace(server)];
  const script = `echo $LOOPWATCH_ATTEMPT >> starts; cp "$LOOPWATCH_FEEDBACK" feedback; ${agent}`;
  const args = ["loop", "--run", run, "--check", `tests=${check}`, ...flags, "--", "sh", "-c", script];
  return { run, user, loop: user.start(args, { input }) };
}

test("a piped prompt reaches every attempt, also after a usage limit, which spends none", async () => {
  const agent = `cat /dev/stdin >> prompts
    [ -e limited ] || { touch limited; echo "ERROR: You've hit your usage limit. Try again in 1 second."; exit 1; }
    [ $LOOPWATCH_ATTEMPT = 1 ] || touch fixed`;
  const { run, user, loop } = startLoop(agent, { input: "Fix it\n" });
  expect((await loop.done).code).toBe(0);
  expect([user.read("starts"), user.read("prompts")]).toEqual(["1\n1\n2\n", "Fix it\n".repeat(3)]);
  const { iteration, findings, time } = await person.run(run);
  expect([iteration, findings, time.blockedMs > 0]).toEqual([2, [], true]);
});

test("an input that stays open and empty holds up neither the agent nor the loop", async () => {
  const cwd = workspace().path("");
  const args = [CLI, "loop", "--check", "a=true", "--", "cat"];
  const child = spawn(process.execPath, args, { cwd, env: isolatedEnv(cwd), stdio: ["pipe", "ignore", "ignore"] });
  expect(await once(child, "exit")).toEqual([0, null]);
});

test("a loop that is out of quota tries when told, raises no alarm however often, and can be stopped", async () => {
  const { run, user, loop } = startLoop(`echo "You've hit your weekly limit · resets in 3 hours"; exit 1`);
  for (let tries = 1; tries <= 7; tries++) {
    await until(() => loop.seen.stderr.split("Out of quota until").length > tries);
    if (tries < 7) await person.direct(run, "resume");
  }
  await person.runIn(run, "idle");
  const waiting = await person.run(run);
  expect(waiting).toMatchObject({ iteration: 1, findings: [], review: { status: "none" } });
  expect(waiting.idle).toMatchObject({ reason: "rate_limited", retries: true, until: expect.any(String) });
  await person.direct(run, "stop");
  expect([(await loop.done).code, user.read("starts")]).toEqual([1, "1\n".repeat(7)]);
  expect((await person.run(run)).outcome).toBe("cancelled");
});

test("a hung agent is ended, told so, and has its work checked", async () => {
  const agent = "[ $LOOPWATCH_ATTEMPT = 1 ] || touch fixed; sleep 600";
  const { user, loop } = startLoop(agent, { flags: ["--attempt-timeout", "1", "--attempts", "20"] });
  expect((await loop.done).code).toBe(0);
  expect(user.read("feedback")).toContain("ended after 1 s");
});

test.each([
  ["Not logged in · Please run /login", "1\n"],
  ["API Error: 500 Internal server error", "1\n2\n3\n"],
])("an agent that fails with “%s” is quoted, and the tests are not blamed", async (words, starts) => {
  const { run, user, loop } = startLoop(`echo "${words}"; exit 1`);
  const { id, title, context } = await person.asked(run);
  expect([title, user.read("starts")]).toEqual([`The agent exited with code 1: ${words}. Keep trying?`, starts]);
  expect(context).not.toContain("tests");
  await person.decide(id, { outcome: "rejected" });
  expect((await loop.done).stderr).toContain(`${words}. ${(await person.request(id)).decision.by.name} gave up`);
});

test("checks that cannot run go to a person at once, and not to the agent as its fault", async () => {
  const { run, user } = startLoop("true", { check: "no-such-runner --all" });
  const { id, title } = await person.asked(run);
  expect([title, user.read("starts")]).toEqual([expect.stringContaining("The checks cannot run"), "1\n"]);
  await person.decide(id, { outcome: "answered", answers: { answer: ["More attempts"] } });
  expect(await until(() => user.read("feedback"))).toContain("says nothing about your work");
});
