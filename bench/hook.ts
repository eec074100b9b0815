import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import type { Connection } from "@/lib/sdk/config";
import { freePort, isolatedEnv, removeFolder, tempFolder } from "@/tests/support/process";
import { AGENT_TOKEN } from "@/tests/support/server";
import { median } from "./support/figure";
import { onServer } from "./support/rig";

const [WARM_UP, CALLS] = [10, 40];

async function timeNode(args: string[], input: string, env: Record<string, string>): Promise<number> {
  const began = performance.now();
  const child = spawn(process.execPath, args, { env: env as NodeJS.ProcessEnv, stdio: ["pipe", "ignore", "inherit"] });
  child.stdin.on("error", () => {}).end(input);
  const [code] = await once(child, "close");
  if (code !== 0) throw new Error(`node ${args.join(" ")} exited with code ${code}.`);
  return performance.now() - began;
}

/** Plays tool calls of Claude Code, each with a new row in its transcript and 2 kB of output. */
async function play(script: string, { url, token }: Connection, calls: number, warmUp = 0) {
  const home = tempFolder("bench");
  const [run, transcript, empty] = [randomUUID(), join(home, "transcript.jsonl"), join(home, "empty.cjs")];
  const env = { ...isolatedEnv(home), LOOPWATCH_URL: url, LOOPWATCH_TOKEN: token };
  const pairs: { bare: number; hook: number }[] = [];
  try {
    appendFileSync(empty, "");
    for (let n = 0; n < warmUp + calls; n++) {
      const message = { id: `message-${n}`, usage: { input_tokens: 1000, output_tokens: 50 } };
      appendFileSync(transcript, `${JSON.stringify({ type: "assistant", message })}\n`);
      const call = { tool_name: "Bash", tool_use_id: `call-${n}`, tool_input: { command: `cat part-${n}.txt` } };
      const result = { tool_response: { stdout: `Line of part ${n}.\n`.repeat(120) } };
      for (const event of [{ hook_event_name: "PreToolUse" }, { hook_event_name: "PostToolUse", ...result }]) {
        const input = JSON.stringify({ session_id: run, transcript_path: transcript, ...call, ...event });
        const bare = await timeNode([empty], input, env);
        const hook = await timeNode([script, "claude-code"], input, env);
        if (n >= warmUp) pairs.push({ bare, hook });
      }
    }
  } finally {
    removeFolder(home);
  }
  return {
    run,
    bare: median(pairs.map(({ bare }) => bare)),
    whole: median(pairs.map(({ hook }) => hook)),
    overhead: median(pairs.map(({ bare, hook }) => hook - bare)),
  };
}

async function playWhileHanging(script: string, token: string) {
  const port = await freePort();
  const mute = createServer((socket) => socket.on("error", () => {}).resume());
  await once(mute.listen(port, "127.0.0.1"), "listening");
  return play(script, { url: `http://127.0.0.1:${port}`, token }, 3).finally(() => mute.close());
}

export const hook = onServer(async ({ server, agent }, { checkout }) => {
  const script = join(checkout, "dist", "loopwatch-hook.cjs");
  const up = await play(script, { url: server.url, token: AGENT_TOKEN }, CALLS, WARM_UP);
  // A hook that reported nothing would be quick too.
  const [run] = (await agent(`runs?key=${up.run}`)).items;
  if (run?.toolCalls !== CALLS + WARM_UP) throw new Error(`Only ${run?.toolCalls ?? 0} calls reached the server.`);
  const down = await play(script, { url: `http://127.0.0.1:${await freePort()}`, token: AGENT_TOKEN }, 10);
  const hanging = await playWhileHanging(script, AGENT_TOKEN);
  return [
    { what: "A bare start of Node", value: up.bare, unit: "ms" },
    { what: "What the hook adds", value: up.overhead, unit: "ms", under: 40 },
    { what: "With the server down", value: down.overhead, unit: "ms" },
    { what: "The whole hook, with the server hanging", value: hanging.whole, unit: "ms", under: 1000 },
  ];
});
