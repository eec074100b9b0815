import fs from "node:fs";
import path from "node:path";
import { Loopwatch } from "loopwatch/sdk";
import { onTestFinished } from "vitest";
import { reviewer } from "../cli/support/reviewer";
import { uniqueKey } from "../support/api";
import { until } from "../support/process";
import { AGENT_TOKEN } from "../support/server";
import { shared as server } from "../support/shared";
import { userProject } from "../support/user-project";
import { NODE_CACHE } from "./cache.mjs";

export const person = reviewer(server);

export function connect(key = uniqueKey(), url = server.url) {
  const client = new Loopwatch({ url, token: AGENT_TOKEN, spool: false, onNotice: () => {} });
  onTestFinished(() => client.close({ timeoutMs: 200 }));
  return { client, key, run: client.run(key) };
}

/** The run's pending requests once there are this many, in the order of what they ask. */
export async function cards(key: string, count: number) {
  const found = await until(async () => {
    const pending = await person.pending(key);
    return pending.length === count && pending;
  }, `${count} requests`);
  const asked = (card) => JSON.stringify([card.title, card.action]);
  return found.toSorted((a, b) => asked(a).localeCompare(asked(b)));
}

/** A user's project that has the frameworks installed too. */
export function projectWithFrameworks(files: Record<string, string>) {
  const project = userProject(server.url, { "package.json": '{"type": "module"}', ...files });
  for (const name of ["@langchain", "@google", "langchain", "zod"]) {
    fs.symlinkSync(path.join(NODE_CACHE, "node_modules", name), project.file(`node_modules/${name}`));
  }
  return project;
}
