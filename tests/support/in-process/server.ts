import crypto from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { syncBuiltinESMExports } from "node:module";
import type { AddressInfo } from "node:net";
import type { SQL } from "drizzle-orm";
import { NextRequest } from "next/server";
import pino from "pino";
import { afterAll, expect, inject, onTestFinished } from "vitest";
import { AGENT_ROUTES } from "@/app/agent-routes";
import { rowsOf } from "@/db/sql";
import { createServer } from "@/lib/server/boot/create-server";
import { directRoutes } from "@/lib/server/http/direct";
import { clockOf } from "@/lib/server/platform/clock";
import { readConfig } from "@/lib/server/platform/config";
import { apiOf } from "../api";
import { createDatabase } from "../postgres";
import { removeFolder, tempFolder } from "../process";
import { INIT } from "../server";
import { MIGRATIONS } from "../template";
import { callRoute, sendResponse, toRequest } from "./routes";

// A password's hash takes a quarter of a second by design. The built server's tests pay that, and these do not.
const { scrypt } = crypto;
crypto.scrypt = (password, salt, length, options, done) => scrypt(password, salt, length, { ...options, N: 16 }, done);
syncBuiltinESMExports();

export const onPostgres = inject("database") === "postgres";

/** Short enough that no sweep takes the gap since the last one for downtime. */
const SWEEP_STEP_MS = 5000;

interface Options {
  env?: Record<string, string>;
  /** Joins another server's Postgres database. Absent: a new database, of the test project's kind. */
  databaseUrl?: string | null;
  /** Where the clock starts. */
  at?: number;
}

async function start({ env = {}, databaseUrl: joined, at = Date.now() }: Options) {
  const { clusterUrl, template } = inject("storage");
  const databaseUrl = joined ?? (clusterUrl && (await createDatabase(clusterUrl)));
  const data = tempFolder("server");
  if (template) fs.cpSync(template, data, { recursive: true });
  const listener = http.createServer({ keepAliveTimeout: 0 });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const { port } = listener.address() as AddressInfo;
  const url = `http://127.0.0.1:${port}`;

  let now = at;
  const errors: string[] = [];
  const variables = {
    ...INIT,
    PORT: `${port}`,
    LOOPWATCH_DATA: data,
    LOOPWATCH_MIGRATIONS: MIGRATIONS,
    DATABASE_URL: databaseUrl ?? "",
    ...env,
  };
  const server = await createServer({
    config: readConfig(variables),
    env: variables,
    clock: clockOf(() => now),
    log: pino({ level: "error" }, { write: (line) => errors.push(line) }),
  });

  function answer(request: NextRequest) {
    now += 1;
    return callRoute(server.ctx, request);
  }
  const answerDirectly = directRoutes(server.ctx, AGENT_ROUTES);
  listener.on("request", async (incoming, outgoing) => {
    now += 1;
    if (answerDirectly(incoming, outgoing)) return;
    await sendResponse(await callRoute(server.ctx, toRequest(incoming, outgoing)), outgoing);
  });

  return {
    url,
    databaseUrl,
    api: apiOf(url),
    ctx: server.ctx,
    /** Calls a route with no socket in between. */
    fetch: (path: string, init: RequestInit) => answer(new NextRequest(url + path, init)),
    query: (statement: SQL) => rowsOf(server.ctx.db, statement),
    now: () => now,
    setClock(to: number) {
      now = to;
    },
    /** Moves the clock on with no sweep, which the server takes for downtime if it is long. */
    pass(ms: number) {
      now += ms;
    },
    sweep: () => server.sweep(),
    /** Moves the clock on as for a server that is up: with a sweep before, after, and every few seconds. */
    async sweepFor(ms: number) {
      await server.sweep();
      for (let left = ms; left > 0; left -= SWEEP_STEP_MS) {
        now += Math.min(left, SWEEP_STEP_MS);
        await server.sweep();
      }
    },
    /** The errors that were logged since the last call. Any that a test leaves fail it. */
    takeErrors: () => errors.splice(0),
    async dispose() {
      listener.close().closeAllConnections();
      await server.close();
      removeFolder(data);
      expect(errors, "errors in the server's log").toEqual([]);
    },
  };
}

/**
 * Starts the API in this process, on an empty database, for the tests of one file or `describe`. Its clock moves by
 * 1 ms with each request and otherwise only when told, and nothing is swept until a test asks.
 */
export async function serverForFile(options: Options = {}) {
  const server = await start(options);
  afterAll(server.dispose);
  return server;
}

/** The same, for the test that is running. */
export async function serverForTest(options: Options = {}) {
  const server = await start(options);
  onTestFinished(server.dispose);
  return server;
}
