// Usage: npx tsx scripts/check-samples.ts FOLDER, after `npm run build`.
// Imports real files into a temporary server, twice, and compares tool calls and tokens with independent counts.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Run } from "@/lib/protocol/runs";
import { apiOf } from "@/tests/support/api";
import { CLI, isolatedEnv } from "@/tests/support/process";
import { AGENT_TOKEN, startServer, type TestServer } from "@/tests/support/server";
import { COUNTERS, type Counts } from "./samples/count";

type Imported = { key: string; paths: string[] };

function rowsOf(file: string): unknown[] {
  const text = readFileSync(file, "utf8");
  return (file.endsWith(".jsonl") ? text.split("\n").filter(Boolean) : [text]).flatMap((json) => JSON.parse(json));
}

const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());

function importFolder(server: TestServer, folder: string): Imported[] {
  const env = { ...isolatedEnv(server.home), LOOPWATCH_URL: server.url, LOOPWATCH_TOKEN: AGENT_TOKEN };
  const options = { env: env as unknown as NodeJS.ProcessEnv, encoding: "utf8", stdio: "pipe" } as const;
  return JSON.parse(execFileSync(process.execPath, [CLI, "import", "--json", folder], options)).runs;
}

function describe(parts: Counts[]): string {
  const sum = (field: keyof Counts) => parts.reduce((total, part) => total + part[field], 0);
  return `${sum("toolCalls")} tool calls, ${sum("inputTokens")} tokens in, ${sum("outputTokens")} out`;
}

const countsOf = ({ toolCalls, usage }: Run): Counts => ({
  toolCalls,
  inputTokens: usage.inputTokens ?? 0,
  outputTokens: usage.outputTokens ?? 0,
});

async function check(server: TestServer, root: string): Promise<boolean[]> {
  const api = apiOf(server.url);
  const results: boolean[] = [];
  for (const [name, count] of Object.entries(COUNTERS)) {
    const folder = join(root, name);
    if (!existsSync(folder)) continue;
    importFolder(server, folder);
    const imported = importFolder(server, folder);
    for (const file of filesIn(folder)) {
      const own = imported.filter(({ paths }) => paths.includes(file));
      // A run that continues in another file is compared with both.
      const files = [...new Set([file, ...own.flatMap(({ paths }) => paths)])];
      const wanted = describe(files.map((path) => count(rowsOf(path))));
      const runs: Run[] = await Promise.all(own.map(({ key }) => api.run(key)));
      const got = runs.length > 0 ? describe(runs.map(countsOf)) : "no run";
      results.push(got === wanted);
      console.log(
        `${got === wanted ? "ok   " : "WRONG"} ${relative(root, file)}: ${got}${got === wanted ? "" : `; expected ${wanted}`}`,
      );
    }
  }
  return results;
}

const [folder] = process.argv.slice(2);
if (!folder || !existsSync(folder)) {
  console.error(`Name a folder that holds any of these: ${Object.keys(COUNTERS).join(", ")}.`);
  process.exit(2);
}
const server = await startServer();
try {
  const results = await check(server, resolve(folder));
  const right = results.filter(Boolean).length;
  console.log(`${right} of ${results.length} files have the right counts.`);
  process.exitCode = right > 0 && right === results.length ? 0 : 1;
} finally {
  await server.dispose();
}
