import { expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { until } from "../support/process";
import { shared as server } from "../support/shared";
import { ENDLESS_AGENT, stateOf } from "./support/processes";
import { startProxy } from "./support/proxy";
import { reviewer } from "./support/reviewer";
import { workspace } from "./support/workspace";

const person = reviewer(server);

/** It notes what it is told, and succeeds only when told the magic word. */
const AGENT = `
printf %s "$1" > "argument-$LOOPWATCH_ATTEMPT"
cp "$LOOPWATCH_FEEDBACK" "file-$LOOPWATCH_ATTEMPT"
case "$1" in *please*) touch fixed;; esac
echo "I had a go."`;
const CHECK = "tests=test -e fixed || { echo 'not fixed $(touch injected)'; false; }";

function startLoop(flags = [], user = workspace(server)) {
  const run = uniqueKey();
  user.write("agent.sh", AGENT);
  const loop = user.start([
    "loop",
    "--run",
    run,
    "--check",
    CHECK,
    ...flags,
    "--",
    "sh",
    "agent.sh",
    "Fix. {feedback}",
  ]);
  return { run, user, loop };
}

const answer = (text, note) => ({ outcome: "answered", answers: { answer: [text] }, note });

test.each([
  ["free text", answer("Say please")],
  ["a note on more attempts", answer("More attempts", "Say please")],
])("failures reach the next attempt, and %s unblocks the loop", async (_name, decision) => {
  const { run, user, loop } = startLoop();
  const request = await person.asked(run);
  expect(request.title).toContain("3 attempts");
  expect(request.context).toContain("not fixed");
  expect(user.read("argument-1")).toBe("Fix. ");
  expect(user.read("argument-2")).toContain("not fixed $(touch injected)");
  expect(`Fix. ${user.read("file-2")}`).toBe(`${user.read("argument-2")}\n`);

  await person.decide(request.id, decision);
  expect((await loop.done).code).toBe(0);
  expect(user.read("argument-4")).not.toContain("More attempts");
  expect(await person.run(run)).toMatchObject({ outcome: "succeeded", verified: true, iteration: 4, toolCalls: 4 });
  expect(await person.request(request.id)).toMatchObject({
    deliveredAt: expect.any(String),
    resumedAt: expect.any(String),
  });
});

test("it asks again after more attempts, and giving up exits 1", async () => {
  const { run, loop } = startLoop(["--attempts", "1"]);
  await person.decide((await person.asked(run)).id, answer("More attempts"));
  await person.decide((await person.asked(run)).id, answer("Give up"));
  expect((await loop.done).code).toBe(1);
  expect(await person.run(run)).toMatchObject({ outcome: "gave_up", verified: false, iteration: 2 });
});

test("a limit of 3 iterations holds the fourth attempt, though the server is slow, and lets a third pass", async () => {
  const agent = "echo $LOOPWATCH_ATTEMPT >> attempts; until [ -e limited ]; do sleep 0.05; done";
  async function limitedLoop(check) {
    const [run, user] = [uniqueKey(), workspace(await startProxy(server, { delayMs: 300 }))];
    const loop = user.start(["loop", "--run", run, "--attempts", "9", "--check", check, "--", "sh", "-c", agent]);
    await person.owner.call("PATCH", `runs/${(await person.run(run)).id}/limits`, { iterations: 3 });
    user.write("limited", "");
    return { run, user, loop };
  }
  const [failing, passing] = await Promise.all([limitedLoop("done=false"), limitedLoop("done=grep -q 3 attempts")]);
  await person.decide((await person.asked(failing.run)).id, { outcome: "rejected" });
  expect([(await failing.loop.done).code, failing.user.read("attempts")]).toEqual([1, "1\n2\n3\n"]);
  expect((await passing.loop.done).code).toBe(0);
  expect((await person.call(`requests?run=${passing.run}`)).items).toEqual([]);
});

test("an agent's attempts are not taken for a repeated call", async () => {
  const { run } = startLoop(["--attempts", "7"]);
  await person.asked(run);
  expect((await person.run(run)).findings.map((finding) => finding.reason)).not.toContain("repeating");
});

test("it gives up when nobody answers in time, or nobody can be asked", async () => {
  expect((await startLoop(["--attempts", "1", "--ask-timeout", "0.5"]).loop.done).code).toBe(1);
  const alone = await startLoop([], workspace()).loop.done;
  expect(alone).toMatchObject({ code: 1, stderr: expect.stringContaining("nobody could be asked") });
});

test("an agent that cannot start is a clear error, even when the checks would pass", async () => {
  const run = uniqueKey();
  const result = await workspace(server).cli(["loop", "--run", run, "--check", "a=true", "--", "no-such-agent"]);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('Cannot start "no-such-agent"') });
  expect((await person.run(run)).outcome).toBe("failed");
});

test.each([
  ["SIGINT", 130],
  ["SIGTERM", 143],
  ["stop", 1],
])("%s ends the agent, its tools and the run", async (how, code) => {
  const [run, user] = [uniqueKey(), workspace(server)];
  const loop = user.start(["loop", "--run", run, "--check", "a=echo x > checked", "--", "node", "-e", ENDLESS_AGENT]);
  const tool = await until(() => user.read("pid"));
  if (how === "stop") await person.direct(run, "stop");
  else loop.child.kill(how);
  expect((await loop.done).code).toBe(code);
  expect([stateOf(tool), user.read("checked")]).toEqual(["", ""]);
  expect((await person.run(run)).outcome).toBe("cancelled");
});

test("stop ends a loop that waits for a person, and withdraws its question", async () => {
  const { run, loop } = startLoop(["--attempts", "1"]);
  const { id } = await person.asked(run);
  const stop = await person.direct(run, "stop");
  expect((await loop.done).code).toBe(1);
  expect((await person.request(id)).status).toBe("withdrawn");
  expect((await person.receipt(run, stop.id)).applied).not.toBe(false);
});

test("pause holds the next step until resume, and a steer reaches the next attempt", async () => {
  const { run, user, loop } = startLoop(["--attempts", "1"]);
  const { id } = await person.asked(run);
  await person.receipt(run, (await person.direct(run, "pause")).id);
  await person.decide(id, answer("More attempts"));
  await person.receipt(run, id);
  const steer = await person.direct(run, "steer", "Say please");
  await person.runIn(run, "paused");
  expect(user.read("argument-2")).toBe("");
  expect((await person.events(run)).some((event) => event.of === steer.id)).toBe(false);

  await person.direct(run, "resume");
  expect((await loop.done).code).toBe(0);
  expect(user.read("argument-2")).toContain("Say please");
  expect((await person.receipt(run, steer.id)).applied).not.toBe(false);
});

test("a steer while the loop asks takes the question back, and earns one attempt", async () => {
  const { run, user, loop } = startLoop(["--attempts", "2"]);
  await person.asked(run);
  await person.receipt(run, (await person.direct(run, "steer", "Look again")).id);
  expect((await person.asked(run)).title).toContain("3 attempts");
  expect(user.read("argument-3")).toContain("Look again");
  await person.direct(run, "steer", "Say please");
  expect((await loop.done).code).toBe(0);
});
