// How much longer the hook takes than a bare start of Node. After `npm run build`: npx tsx bench/hook.ts
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import type { Connection } from "@/lib/sdk/config";
import { callerFor } from "@/tests/support/api";
import { freePort, isolatedEnv, ROOT, removeFolder, tempFolder } from "@/tests/support/process";
import { AGENT_TOKEN, startServer } from "@/tests/support/server";

export const HOOK_TARGETS = { overheadMs: 60, outageMs: 1000 };

/** Medians in milliseconds. Each `…OverheadMs` is over the bare start just before it; the other figures are whole. */
export interface HookFigures {
  bareNodeMs: number;
  overheadMs: number;
  downOverheadMs: number;
  hangingMs: number;
}

const HOOK = join(ROOT, "dist", "loopwatch-hook.cjs");
const WARM_UP = 10;

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

async function timeNode(args: string[], input: string, env: Record<string, string>): Promise<number> {
  const began = performance.now();
  const child = spawn(process.execPath, args, { env: env as NodeJS.ProcessEnv, stdio: ["pipe", "ignore", "inherit"] });
  child.stdin.on("error", () => {}).end(input);
  const [code] = await once(child, "close");
  if (code !== 0) throw new Error(`node ${args.join(" ")} exited with code ${code}.`);
  return performance.now() - began;
}

/** Plays tool calls of Claude Code, each with a new row in its transcript and 2 kB of output. */
async function play({ url, token }: Connection, calls: number, warmUp = 0) {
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
        const hook = await timeNode([HOOK, "claude-code"], input, env);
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

async function playWhileHanging(token: string) {
  const port = await freePort();
  const mute = createServer((socket) => socket.on("error", () => {}).resume());
  await once(mute.listen(port, "127.0.0.1"), "listening");
  return play({ url: `http://127.0.0.1:${port}`, token }, 3).finally(() => mute.close());
}

/** `server` is a running one, with an agent token. */
export async function benchHook(server: Connection, calls = 40): Promise<HookFigures> {
  const up = await play(server, calls, WARM_UP);
  // A hook that reported nothing would be quick too.
  const [run] = (await callerFor(server.url, server.token).get(`runs?key=${up.run}`)).body.items;
  if (run?.toolCalls !== calls + WARM_UP) throw new Error(`Only ${run?.toolCalls ?? 0} calls reached the server.`);
  const down = await play({ url: `http://127.0.0.1:${await freePort()}`, token: server.token }, 10);
  const hanging = await playWhileHanging(server.token);
  return { bareNodeMs: up.bare, overheadMs: up.overhead, downOverheadMs: down.overhead, hangingMs: hanging.whole };
}

if (process.argv[1] === import.meta.filename) {
  const server = await startServer({ databaseUrl: process.env.LOOPWATCH_BENCH_DATABASE_URL });
  const figures = await benchHook({ url: server.url, token: AGENT_TOKEN }).finally(server.dispose);
  const { overheadMs, outageMs } = HOOK_TARGETS;
  console.log(`A bare start of Node:         ${figures.bareNodeMs.toFixed(0)} ms
The hook adds:                ${figures.overheadMs.toFixed(0)} ms (target ${overheadMs})
With the server down it adds: ${figures.downOverheadMs.toFixed(0)} ms
With it hanging it takes:     ${figures.hangingMs.toFixed(0)} ms (target ${outageMs})`);
  process.exitCode = figures.overheadMs <= overheadMs && figures.hangingMs <= outageMs ? 0 : 1;
}
