import { type ChildProcess, spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { CLI, end, freePort, hasEnded, isolatedEnv, removeFolder, tempFolder, until } from "./process";

export const OWNER = { email: "owner@example.com", password: "correct horse battery" };
export const AGENT_TOKEN = "agent-token-for-the-tests-only";
export const PERSONAL_TOKEN = "personal-token-for-the-tests-only";

export interface ServerOptions {
  /** Absent: the embedded database. */
  databaseUrl?: string | null;
  /** False leaves out the owner and tokens above, as on a person's first start. */
  init?: boolean;
  env?: Record<string, string>;
  args?: string[];
  /** Absent: any free one. */
  port?: number;
  /** The `loopwatch` script to run. */
  cli?: string;
  /** A data folder to start from, which saves the embedded database its slow first start. */
  template?: string | null;
}

export const INIT = {
  LOOPWATCH_INIT_EMAIL: OWNER.email,
  LOOPWATCH_INIT_PASSWORD: OWNER.password,
  LOOPWATCH_INIT_AGENT_TOKEN: AGENT_TOKEN,
  LOOPWATCH_INIT_PERSONAL_TOKEN: PERSONAL_TOKEN,
};

/** Runs the built `loopwatch serve` on a free port and a temporary folder. Call `dispose` when done. */
export async function startServer(options: ServerOptions = {}) {
  const { databaseUrl, init = true, env = {}, args = [], cli = CLI, template } = options;
  const home = tempFolder("server");
  const port = options.port ?? (await freePort());
  const data = path.join(home, "data", "loopwatch");
  if (template) fs.cpSync(template, data, { recursive: true });
  const fullEnv = {
    ...isolatedEnv(home),
    ...(init && INIT),
    ...(databaseUrl && { DATABASE_URL: databaseUrl }),
    ...env,
  };
  let child: ChildProcess;
  let output = "";

  /** Starts it again after `stop` or `kill`, on the same port and data. */
  async function start(): Promise<void> {
    output = "";
    child = spawn(process.execPath, [cli, "serve", "--port", `${port}`, ...args], {
      env: fullEnv as NodeJS.ProcessEnv,
    });
    for (const stream of [child.stdout, child.stderr]) {
      stream?.on("data", (chunk) => {
        output += chunk;
      });
    }
    await until(() => output.includes("Loopwatch is ready") || hasEnded(child), "the server to start");
    if (hasEnded(child)) throw new Error(`The server ended with ${child.exitCode}:\n${output}`);
  }

  const server = {
    url: `http://127.0.0.1:${port}`,
    port,
    home,
    data,
    env: fullEnv,
    databaseUrl: databaseUrl ?? null,
    pid: () => child.pid,
    hasEnded: () => hasEnded(child),
    output: () => output,
    closeOutput: () => [child.stdout, child.stderr].map((stream) => stream?.destroy()),
    start,
    /** SIGTERM. Gives the exit code. */
    stop: () => end(child, "SIGTERM"),
    kill: () => end(child, "SIGKILL"),
    async restart() {
      await server.kill();
      await start();
    },
    async dispose() {
      await server.kill();
      removeFolder(home);
    },
  };
  await start().catch(async (error) => {
    await server.dispose();
    throw error;
  });
  return server;
}

export type TestServer = Awaited<ReturnType<typeof startServer>>;

export const loggedErrors = (server: TestServer) => server.output().match(/^\{"level":[56]0.*/gm) ?? [];
