import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { spoolFolder } from "@/lib/sdk/spool";
import { bash, conversation } from "../cli/support/harness";
import { reviewer } from "../cli/support/reviewer";
import { uniqueKey } from "../support/api";
import { until } from "../support/process";
import { AGENT_TOKEN } from "../support/server";
import { readAll } from "./support/judge";
import { TIMES } from "./support/settings";
import { type Site, startSite } from "./support/site";
import { startSlowLink } from "./support/slow-link";

let site: Site;
beforeAll(async () => {
  site = await startSite();
});
afterAll(() => site?.dispose());

const TWO_DAYS_MS = 48 * 3_600_000;
const DENIED = { hookSpecificOutput: { permissionDecision: "deny" } };

/** Text that gzip can only halve. */
const noise = (seed: string, chars: number) =>
  createHash("shake256", { outputLength: chars / 2 })
    .update(seed)
    .digest("hex");

/** A conversation behind a slow link, with the hook's own deadline, which the server already knows. */
async function agentBehind(options?: Parameters<typeof startSlowLink>[1]) {
  const link = await startSlowLink(site.server, options);
  const agent = conversation("claude-code", link, { env: { LOOPWATCH_HOOK_WAIT_MS: "" } });
  const folder = join("state", "loopwatch", "spool", basename(spoolFolder({ url: link.url, token: AGENT_TOKEN })));
  const person = reviewer(site.server);
  const isIdle = () => agent.spooled().length === 0 && !existsSync(agent.path(`${folder}.drainer`));
  const drained = () => until(isIdle, "the drainer to empty the spool and end", 300_000);
  await agent.hook("UserPromptSubmit", { prompt: "Build it" });
  await drained();

  /** Leaves events in the spool as a release does, a file each, spread over the last two days. */
  function spool(events: object[]): void {
    events.forEach((event, n) => {
      const at = Math.round(Date.now() - TWO_DAYS_MS * (1 - n / events.length));
      const name = `${String(at).padStart(15, "0")}-0a1b2c3d-0000000000.jsonl`;
      agent.put(join(folder, name), `${JSON.stringify({ ...event, at: new Date(at).toISOString() })}\n`);
    });
  }
  return { link, agent, person, spool, drained };
}

const step = (run: string, n: number, chars = 3000) => {
  const [id, input] = [`old-${n}`, { path: `${n}.ts` }];
  return { run, id, type: "tool.finished", tool: "Read", input, output: noise(id, chars), ok: true };
};

async function oldIdsOf(key: string): Promise<string[]> {
  const events = await readAll(site, `runs/${(await site.api.run(key)).id}/events`);
  return events.map(({ id }) => id).filter((id) => id.startsWith("old-"));
}

test(`behind ${TIMES.backlog} events and a 5 Mbit/s uplink, Stop arrives by the second call, and all drains`, async () => {
  const { link, agent, person, spool, drained } = await agentBehind();
  const earlier = uniqueKey("earlier");
  const half = TIMES.backlog / 2;
  const steps = (run: string) => Array.from({ length: half }, (_, n) => step(run, n));
  const finish = { run: earlier, id: "finish", type: "run.finished", outcome: "succeeded" };
  spool([...steps(earlier), finish, ...steps(agent.run)]);
  await person.direct(agent.run, "stop");

  if (!(await agent.hook("PreToolUse", bash("ls", "1")))) await agent.hook("PostToolUse", bash("ls", "1"));
  expect(await agent.hook("PreToolUse", bash("make", "2"))).toMatchObject(DENIED);

  await drained();
  const ids = steps(earlier).map(({ id }) => id);
  expect([await oldIdsOf(earlier), await oldIdsOf(agent.run)]).toEqual([ids, ids]);
  expect(await person.run(earlier)).toMatchObject({ state: "finished", outcome: "succeeded", toolCalls: half });
  expect(await person.run(agent.run)).toMatchObject({ state: "finished", outcome: "cancelled", verified: false });
  expect(link.bytesUp).toBeLessThan(TIMES.backlog * 3000);
});

test("beside one event that takes the link many hooks' time, a request is filed and its approval arrives", async () => {
  const { agent, person, spool, drained } = await agentBehind();
  spool([step(agent.run, 0, 3_000_000)]);
  await agent.hook("PreToolUse", bash("make", "1"));
  const asking = agent.hook("PermissionRequest", bash("make"));
  const { id } = await person.asked(agent.run);
  await person.decide(id);
  expect(await asking).toMatchObject({ hookSpecificOutput: { decision: { behavior: "allow" } } });
  await drained();
  expect([await oldIdsOf(agent.run), (await person.request(id)).applied]).toEqual([["old-0"], true]);
});

test("when every reply comes too late for the hook, the drainer passes on a steer and then Stop", async () => {
  const { link, agent, person, drained } = await agentBehind();
  link.replyDelayMs = 1000;
  await person.direct(agent.run, "steer", "Use ninja.");
  expect(await agent.hook("PreToolUse", bash("make", "1"))).toBeNull();
  await drained();
  await person.direct(agent.run, "stop");
  expect(JSON.stringify(await agent.hook("PostToolUse", bash("make", "1")))).toContain("Use ninja.");
  await drained();
  expect(await agent.hook("PreToolUse", bash("make", "2"))).toMatchObject(DENIED);
  await drained();
  expect((await person.run(agent.run)).outcome).toBe("cancelled");
});
