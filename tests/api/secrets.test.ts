import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { exportOf } from "../support/audit";
import { serverForFile } from "../support/in-process/server";
import { addProject } from "../support/people";

const server = await serverForFile();

/** The tables in which some row holds the text. */
async function tablesWith(text: string) {
  const tables = await server.query(
    sql`select tablename as name from pg_tables where schemaname = 'loopwatch' order by 1`,
  );
  const found = [];
  for (const { name } of tables) {
    const table = sql.raw(`loopwatch."${name}"`);
    const rows = await server.query(sql`select 1 from ${table} as one where one::text ilike ${`%${text}%`}`);
    if (rows.length > 0) found.push(name);
  }
  return found;
}

test("no table keeps a secret that an agent sent", async () => {
  const api = await addProject(server.url);
  const line = "DB_PASS=agents7word";
  const input = { env: [{ name: "DB_PASS", value: "agents7word" }], args: ["deploy", "--password", "agents7word"] };
  await api.send(
    "run",
    { type: "run.started", title: line, goal: line },
    { type: "tool.finished", tool: "deploy", input, output: `-${line}`, ok: false },
    { type: "message", text: line },
    { type: "verdict", ok: false, failures: [{ name: "tests", output: line }] },
  );
  const asked = await api.ask("run", { title: line, context: line, action: { tool: "deploy", input } });
  expect(asked.masked).toBe(true);
  await api.decide(asked.id, { outcome: "rejected", shown: [line] });
  await api.send("run", { type: "receipt", of: asked.id, applied: false, note: line });
  await api.send("run", { type: "run.finished", outcome: "failed", summary: line });
  expect(await tablesWith("agents7word")).toEqual([]);
  expect(await tablesWith("DB_PASS=[masked]")).toContain("audit_details");
});

test("a person's words reach the agent as typed, and no log, index or export", async () => {
  const api = await addProject(server.url);
  const line = "DB_PASS=persons7word";
  const asked = await api.ask("run", { action: { tool: "Bash", input: { command: "deploy" } }, editable: true });
  const input = { command: `${line} deploy` };
  const { decision } = await api.decide(asked.id, { outcome: "approved", note: line, input, shown: [line] });
  expect(decision).toMatchObject({ note: line, input });
  await api.owner.post(`runs/${asked.runId}/directives`, { kind: "steer", text: line });
  await api.send("run", { type: "message", text: "Done." });
  expect(await tablesWith("persons7word")).toEqual(["directives", "requests"]);
  expect(await exportOf(server.url)).not.toContain("persons7word");
});
