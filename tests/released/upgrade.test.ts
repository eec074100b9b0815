import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readSample } from "../../scripts/release/sample";
import { RELEASES } from "../../scripts/release/surface";
import { apiOf, signIn } from "../support/api";
import { exportOf, verifyText } from "../support/audit";
import { addPerson } from "../support/people";
import { CLI } from "../support/process";
import { startOwnServer } from "../support/shared";

test.each(fs.readdirSync(RELEASES))("data from version %s opens whole, and work goes on", async (version) => {
  const { held, embeddedPostgres } = JSON.parse(fs.readFileSync(path.join(RELEASES, version, "data.json"), "utf8"));
  const server = await startOwnServer({ init: false });
  onTestFinished(server.dispose);
  await server.stop();
  execFileSync(process.execPath, [CLI, "restore", path.join(RELEASES, version, "data.backup")], { env: server.env });
  await server.start();

  const api = apiOf(server.url);
  // A summary is worded when it is read, and a decision's has gained its run and any edit.
  const audit = held.audit.map(({ summary, ...entry }) => ({
    ...entry,
    summary: expect.stringContaining(summary.slice(0, -1)),
  }));
  expect(await readSample(api)).toMatchObject({ ...held, audit: [{ action: "backup.restored" }, ...audit] });
  expect((await signIn(server.url)).cookie).not.toBe("");
  const [pending] = await api.pending("waiting");
  expect((await api.decide(pending.id)).status).toBe("decided");
  const byRule = await api.ask("waiting", { action: { tool: "Bash", input: { command: "npm test" } } });
  expect(byRule.decision.by.kind).toBe("rule");
  expect(verifyText(await exportOf(server.url)).code).toBe(0);

  await api.owner.call("PATCH", "projects/default/settings", { restricted: true });
  await api.owner.call("PATCH", "projects/second/settings", { restricted: false });
  const outsiders = (await (await addPerson(server.url, "reviewer")).caller.get("audit/export")).text;
  expect(outsiders).toContain("project.created");
  expect(outsiders).not.toMatch(/"(default|(run|request|rule|directive)\.\w+)"/);
  expect(verifyText(outsiders).code).toBe(0);

  if (server.databaseUrl) return;
  // Another major version of Postgres cannot open the folders that this release made.
  expect(fs.readFileSync(path.join(server.data, "postgres", "PG_VERSION"), "utf8").trim()).toBe(embeddedPostgres);
});
