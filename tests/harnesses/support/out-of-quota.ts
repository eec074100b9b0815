import { expect, test } from "vitest";
import type { Connected } from "./agent";
import type { Program } from "./programs";
import type { Refusal } from "./usage-limits";

type Agent = Awaited<ReturnType<Connected>>;
type Limit = (resetsAt: number) => Refusal;

/** On a whole minute, since the CLIs' own words have no seconds. */
const inTwoHours = () => Math.ceil(Date.now() / 60_000) * 60 + 7200;
const iso = (seconds: number) => new Date(seconds * 1000).toISOString();

/** Claude Code reads a limit's headers only when it is signed in with a subscription. */
export function withSubscription({ env }: Agent): void {
  if (!env.ANTHROPIC_API_KEY) return;
  env.CLAUDE_CODE_OAUTH_TOKEN = env.ANTHROPIC_API_KEY;
  delete env.ANTHROPIC_API_KEY;
}

/** A step of the model's script: a limit that resets a few seconds after it is met. */
export const briefly = (limit: Limit) => async () => limit(Math.ceil(Date.now() / 1000) + 3);

export function testUsageLimits(program: Program, connected: Connected, limit: Limit) {
  test("`loop` waits for the reset that the agent names, in its time zone, and spends no attempt", async () => {
    const agent = await connected();
    withSubscription(agent);
    const resetsAt = inTwoHours();
    agent.model.script.push(limit(resetsAt), program.shell("touch fixed"));
    const loop = ["loopwatch", "loop", "--attempts", "1", "--check", "made=test -e fixed", "--"];
    const done = agent.start([...loop, ...program.headless("Make the file")], { TZ: "Asia/Tokyo" });
    const waiting = await agent.soon(async () => (await agent.ownRuns()).find(({ idle }) => idle?.retries), "the wait");
    expect(waiting).toMatchObject({ harness: "loopwatch loop", idle: { until: iso(resetsAt) }, findings: [] });
    expect(await agent.run(({ state }) => state === "finished")).toMatchObject({ outcome: "cancelled" });
    agent.model.lift();
    await agent.api.direct(waiting.key, { kind: "resume" });
    expect((await done).code).toBe(0);
    expect(await agent.api.run(waiting.key)).toMatchObject({ outcome: "succeeded", iteration: 1 });
  });

  test("a terminal that is out of quota tries when told, goes on at the reset while away, and can be stopped", async () => {
    const agent = await connected();
    withSubscription(agent);
    await agent.loopwatch("away", "on");
    // Not on a whole minute, so that only the CLI's own field can give it.
    const [first, last] = [inTwoHours() + 17, inTwoHours() + 3617];
    agent.model.script.push(limit(first), briefly(limit), program.shell("touch woken"), limit(last));
    agent.terminal(program.terminal("Make the file"));
    const waiting = await agent.run(({ idle }) => idle?.retries);
    expect(waiting).toMatchObject({ state: "idle", idle: { until: iso(first) }, review: { status: "none" } });
    agent.model.lift();
    await agent.direct("resume");
    const again = await agent.run(({ idle }) => idle?.retries && idle.until === iso(last));
    expect([agent.has("woken"), again.findings, await agent.pending()]).toEqual([true, [], []]);
    expect((await agent.events("message")).filter(({ role }) => role === "user")).toHaveLength(1);
    await agent.direct("stop");
    await agent.run(({ outcome }) => outcome === "cancelled");
  });
}
