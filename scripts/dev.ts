// `npm run dev`: Next's development server on a data folder of its own, with the demo's agents.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { setNextEnv } from "@/cli/server/next-settings";

const FOLDER = path.resolve(".dev");
const HOST = "127.0.0.1";
const PORT = process.env.PORT || "4849";
const OWNER = { email: "dev@example.com", password: "loopwatch-dev" };
const AGENT_TOKEN = "agent-token-for-development-only";
/** Browsers share cookies between ports, so under 127.0.0.1 a sign-in here would replace the one to a real server. */
const BASE_URL = `http://localhost:${PORT}`;
/** The server's context, its sweeps and the agents' routes are loaded once, so hot reloading would leave them on old code. */
const RESTART_ON = ["lib", "db", "app/api/v1", "app/v1"];

setNextEnv();
Object.assign(process.env, {
  PORT,
  LOOPWATCH_HOST: HOST,
  LOOPWATCH_PUBLIC_URL: BASE_URL,
  // Empty, not absent: Next would fill it in from a .env file.
  DATABASE_URL: "",
  LOOPWATCH_DATA: path.join(FOLDER, "data"),
  XDG_CONFIG_HOME: path.join(FOLDER, "config"),
  XDG_STATE_HOME: path.join(FOLDER, "state"),
  LOOPWATCH_INIT_EMAIL: OWNER.email,
  LOOPWATCH_INIT_PASSWORD: OWNER.password,
  LOOPWATCH_INIT_AGENT_TOKEN: AGENT_TOKEN,
  LOOPWATCH_URL: BASE_URL,
  LOOPWATCH_TOKEN: AGENT_TOKEN,
  // `next dev` would otherwise kill the server 100 ms after a signal, before the database has closed.
  NEXT_EXIT_TIMEOUT_MS: "5000",
});

const node = (...args: string[]) => spawn(process.execPath, args, { stdio: ["ignore", "inherit", "inherit"] });
const isRunning = (child: ChildProcess) => child.exitCode === null && child.signalCode === null;
const startNext = () => node("node_modules/next/dist/bin/next", "dev", "--hostname", HOST, "--port", PORT);

async function stop(child: ChildProcess | undefined): Promise<void> {
  if (!child || !isRunning(child)) return;
  child.kill("SIGTERM");
  await once(child, "exit");
}

const isHealthy = () =>
  fetch(`${BASE_URL}/api/health`).then(
    (reply) => reply.ok,
    () => false,
  );

// Another server on the port would pass the health check below, and be given the demo.
if (await isHealthy()) {
  console.error(`A Loopwatch already answers on port ${PORT}. Stop it, or set PORT to another.`);
  process.exit(1);
}

let next = startNext();
let demo: ChildProcess | undefined;
let restarts = Promise.resolve();
let debounce: NodeJS.Timeout | undefined;

function restartAfter(file: string): void {
  if (!/\.(ts|sql)$/.test(file) || file.endsWith(".test.ts")) return;
  clearTimeout(debounce);
  debounce = setTimeout(() => {
    restarts = restarts.then(async () => {
      console.log(`\n${file} has changed. Restarting the server.`);
      await stop(next);
      next = startNext();
    });
  }, 200);
}

for (const folder of RESTART_ON) {
  fs.watch(folder, { recursive: true }, (_change, name) => restartAfter(path.join(folder, name ?? "")));
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, async () => {
    clearTimeout(debounce);
    await restarts;
    await Promise.all([stop(demo), stop(next)]);
    process.exit(0);
  });
}

while (!(await isHealthy())) await sleep(500);
console.log(`
Open ${BASE_URL} and sign in as ${OWNER.email} with the password ${OWNER.password}
Agents report with LOOPWATCH_URL=${BASE_URL} LOOPWATCH_TOKEN=${AGENT_TOKEN}
To start afresh, delete ${FOLDER}
`);
demo = node("bin/loopwatch.cjs", "demo");
