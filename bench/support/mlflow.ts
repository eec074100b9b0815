import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { createDatabase } from "../../tests/support/postgres";
import { freePort, removeFolder, tempFolder, until } from "../../tests/support/process";
import { call } from "./http";

/** Runs `work` with the URL of an MLflow server, from the environment in `prefix`, on the same Postgres. */
export async function withMlflow<T>(prefix: string, cluster: string, work: (url: string) => Promise<T>): Promise<T> {
  const [home, port] = [tempFolder("mlflow"), await freePort()];
  const store = (await createDatabase(cluster)).replace("postgres:", "postgresql+psycopg2:");
  const env: Record<string, string | undefined> = {
    HOME: home,
    PATH: `${path.join(prefix, "bin")}${path.delimiter}${process.env.PATH}`,
    MLFLOW_DISABLE_TELEMETRY: "true",
    DO_NOT_TRACK: "true",
    MLFLOW_SERVER_ENABLE_JOB_EXECUTION: "false",
  };
  const args = ["server", "--backend-store-uri", store, "--host", "127.0.0.1", "--port", `${port}`, "--workers", "2"];
  // A group of its own, so that its workers end with it.
  const child = spawn("mlflow", args, { cwd: home, env: env as NodeJS.ProcessEnv, stdio: "ignore", detached: true });
  await once(child, "spawn");
  const url = `http://127.0.0.1:${port}`;
  try {
    await until(() => call(`${url}/health`, {}).catch(() => null), "MLflow to start", 180_000);
    return await work(url);
  } finally {
    if (child.pid) process.kill(-child.pid, "SIGKILL");
    removeFolder(home);
  }
}
