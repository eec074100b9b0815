import { readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/process";
import { shared as server } from "../support/shared";
import { bash, conversation, HOOK } from "./support/harness";
import { reviewer } from "./support/reviewer";

const PRELOAD = join(ROOT, "tests", "cli", "support", "what-loads.cjs");
const NEEDED = ["node:crypto", "node:net", "node:os"];
/** Every start reads all of it. */
const MOST_BYTECODE = 800_000;

test("an ordinary tool call starts from bytecode, and loads only what one request needs", async () => {
  const agent = conversation("claude-code", server);
  await agent.hook("UserPromptSubmit", { prompt: "Build it" });

  async function loadsOf(args: string[], input?: string) {
    const env = { WHAT_LOADS: agent.path("loads.json"), LOOPWATCH_HOOK_WAIT_MS: "30000" };
    const { code, stderr } = await agent.startNode(["-r", PRELOAD, ...args], { input, env }).done;
    expect(code, stderr).toBe(0);
    return JSON.parse(agent.read("loads.json"));
  }
  agent.put("needed.cjs", NEEDED.map((name) => `require("${name}");`).join(""));
  const needed = await loadsOf([agent.path("needed.cjs")]);

  agent.record({ type: "assistant", message: { id: "m1", usage: { input_tokens: 1000, output_tokens: 50 } } });
  const call = { session_id: agent.run, transcript_path: agent.path("transcript"), ...bash("npm test | tail", "c1") };
  for (const event of [
    { hook_event_name: "PreToolUse" },
    { hook_event_name: "PostToolUse", tool_response: { stdout: "12 passed\n".repeat(200) } },
  ]) {
    const { builtIn, ...rest } = await loadsOf([HOOK, "claude-code"], JSON.stringify({ ...call, ...event }));
    expect(builtIn.filter((name: string) => !needed.builtIn.includes(name))).toEqual([]);
    expect(rest).toEqual({ files: [HOOK], bytecode: ["accepted"], locales: [] });
  }
  const types = (await reviewer(server).events(agent.run)).map(({ type }) => type);
  expect(types).toEqual(expect.arrayContaining(["usage", "tool.started", "tool.finished"]));
});

test("the hook's bytecode stays small", () => {
  const dist = dirname(HOOK);
  const sizes = readdirSync(dist).flatMap((name) =>
    name.endsWith(".bytecode") ? statSync(join(dist, name)).size : [],
  );
  expect(sizes).toHaveLength(1);
  expect(sizes[0]).toBeLessThan(MOST_BYTECODE);
});
