import fs from "node:fs";
import { afterAll, beforeAll, beforeEach, expect } from "vitest";
import { listHooks } from "@/lib/harnesses/codex/list-hooks";
import { apiOf } from "../../support/api";
import { startPostgres } from "../../support/postgres";
import { until } from "../../support/process";
import { postgresBin } from "../../support/programs";
import { AGENT_TOKEN, startServer, type TestServer } from "../../support/server";
import { type Desk, openDesk, PATIENCE_MS } from "./desk";
import type { Program } from "./programs";

/** Writes what /hooks writes when a person trusts the hooks there. */
export async function trustCodexHooks({ home, repo, env }: Desk) {
  const listed = await listHooks(repo, env as NodeJS.ProcessEnv);
  if (listed.kind === "failed") throw new Error(listed.why);
  const entries = listed.hooks.map(
    ({ key, currentHash }) => `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`,
  );
  fs.appendFileSync(`${home}/.codex/config.toml`, entries.join(""));
}

/** Gives a test file a real server of its own, since Away and Keep going reach every run on one. */
export function useAgent(program: Program) {
  let server: TestServer;
  let cluster: Awaited<ReturnType<typeof startPostgres>> | undefined;
  beforeAll(async () => {
    // The tests restart the server, which takes the embedded database several times as long.
    if (postgresBin() && !process.env.LOOPWATCH_TEST_MAPPED_ROOT) cluster = await startPostgres();
    server = await startServer({ databaseUrl: cluster?.url });
  });
  afterAll(async () => {
    await server?.dispose();
    await cluster?.dispose();
  });
  const configure = (settings: object) => apiOf(server.url).owner.call("PATCH", "projects/default/settings", settings);
  beforeEach(async () => {
    await configure({ keepGoing: false, pauseWhenStuck: false, limits: {} });
    await apiOf(server.url).owner.call("PATCH", "hosts", { away: false });
  });

  return async function connected({ flags = [] as string[], trust = true } = {}) {
    const desk = await openDesk(program);
    // On a busy machine the usual short wait could pass before the server has answered, and a directive come a step late.
    desk.env.LOOPWATCH_HOOK_WAIT_MS = "30000";
    const connect = await desk.loopwatch(
      "connect",
      program.name,
      "--url",
      server.url,
      "--token",
      AGENT_TOKEN,
      ...flags,
    );
    expect(connect.code, connect.output).toBe(0);
    if (program.name === "codex" && trust) await trustCodexHooks(desk);
    const api = apiOf(server.url);
    const runs = async () => (await api.owner.get("runs?limit=1000")).body.items;
    const earlier = new Set((await runs()).map(({ key }) => key));
    const ownRuns = async () => (await runs()).filter(({ key }) => !earlier.has(key));
    const soon = <T>(ask: () => T | Promise<T>, what: string) => until(ask, what, PATIENCE_MS);
    /** The conversation's own run, once it is as wanted. */
    const run = (wanted = (_run) => true) =>
      soon(
        async () =>
          (await ownRuns()).findLast(
            (one) => one.harness === program.name && !one.title.match(/subagent/i) && wanted(one),
          ),
        `a run where ${wanted}`,
      );
    const pending = async () => api.pending((await run()).key);
    return {
      ...desk,
      api,
      server,
      configure,
      ownRuns,
      run,
      soon,
      pending,
      /** The next request that waits for a person. */
      card: (wanted = (_request) => true) =>
        soon(async () => (await pending()).find(wanted), `a request where ${wanted}`),
      closed: (id: string) =>
        soon(
          async () => ((await api.request(id)).status === "pending" ? null : api.request(id)),
          "the request to close",
        ),
      direct: async (kind: string, text?: string) => api.direct((await run()).key, { kind, text }),
      events: async (type: string) => (await api.events((await run()).key)).filter((event) => event.type === type),
      async directiveOutcome(id: string) {
        const receipts = async () => (await api.events((await run()).key)).filter((event) => event.type === "receipt");
        return soon(async () => (await receipts()).find(({ of }) => of === id), "the directive's receipt");
      },
    };
  };
}

export type Connected = ReturnType<typeof useAgent>;
