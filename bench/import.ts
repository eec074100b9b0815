// Imports generated Claude Code transcripts into a temporary server, to show that memory does not grow with the file.
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { claudeReply, claudeRow } from "@/lib/harnesses/claude-code/fixtures";
import { apiOf } from "@/tests/support/api";
import { CLI, isolatedEnv } from "@/tests/support/process";
import { AGENT_TOKEN, type TestServer } from "@/tests/support/server";
import { onServer } from "./support/rig";

interface ImportFigures {
  seconds: number;
  /** The command's peak resident memory. */
  peakMegabytes: number;
}

const MB = 1024 * 1024;
const LINES_OF_OUTPUT = 150;
/** Not `resourceUsage().maxRSS`, which starts at the size of the process that forked this one. */
const REPORT_PEAK = 'process.on("exit", () => console.error(require("fs").readFileSync("/proc/self/status", "utf8")));';

/** One long session that reads a different file with each call. Gives the number of calls. */
function writeTranscript(file: string, key: string, megabytes: number): number {
  const out = fs.openSync(file, "w");
  const write = (row: object) => fs.writeSync(out, `${JSON.stringify(row)}\n`);
  let bytes = write(claudeRow(key, 0, "user", { content: "Read every module" }));
  let calls = 0;
  while (bytes < megabytes * MB) {
    const id = `call-${++calls}`;
    const use = { type: "tool_use", id, name: "Read", input: { file_path: `src/module-${calls}.ts` } };
    const line = (_: unknown, n: number) => `export const value${n} = compute(${calls}, "part ${n}");`;
    const content = Array.from({ length: LINES_OF_OUTPUT }, line).join("\n");
    bytes += write(claudeRow(key, 2 * calls, "assistant", claudeReply(`reply-${calls}`, [use], 50, 10)));
    bytes += write(
      claudeRow(key, 2 * calls + 1, "user", { content: [{ type: "tool_result", tool_use_id: id, content }] }),
    );
  }
  fs.closeSync(out);
  return calls;
}

async function importOne(server: TestServer, key: string, megabytes: number): Promise<ImportFigures> {
  const [file, probe] = [path.join(server.home, `${key}.jsonl`), path.join(server.home, "peak.cjs")];
  const toolCalls = writeTranscript(file, key, megabytes);
  fs.writeFileSync(probe, REPORT_PEAK);
  const env = { ...isolatedEnv(server.home), LOOPWATCH_URL: server.url, LOOPWATCH_TOKEN: AGENT_TOKEN };
  const began = performance.now();
  const { stderr } = await promisify(execFile)(process.execPath, ["--require", probe, CLI, "import", file], {
    env: env as unknown as NodeJS.ProcessEnv,
  });
  const seconds = Math.round((performance.now() - began) / 100) / 10;
  fs.rmSync(file);

  const run = await apiOf(server.url).run(key);
  if (run.toolCalls !== toolCalls || run.usage.outputTokens !== 10 * toolCalls) {
    throw new Error(`Of ${toolCalls} calls, the run has ${run.toolCalls}, with ${run.usage.outputTokens} tokens out.`);
  }
  return { seconds, peakMegabytes: Math.round(Number(/^VmHWM:\s+(\d+)/m.exec(stderr)?.[1]) / 1024) };
}

export const importing = onServer(async ({ server }) => {
  const small = await importOne(server, "small", 50);
  const large = await importOne(server, "large", 500);
  return [
    { what: "Importing a transcript of 500 MB", value: large.seconds, unit: "s" },
    { what: "The command's memory at its peak", value: large.peakMegabytes, unit: "MB" },
    { what: "Over the same for 50 MB", value: large.peakMegabytes / small.peakMegabytes, unit: "×", under: 1.25 },
  ];
});
