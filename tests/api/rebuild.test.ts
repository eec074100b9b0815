import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";

const server = await serverForFile();
const { api } = server;

const failing = {
  type: "tool.finished",
  tool: "Bash",
  input: { command: "make" },
  output: "Error: no rule",
  ok: false,
};

test.each([
  ["finishes", [{ type: "run.finished", outcome: "succeeded" }], ["finished"], ["run.finished"]],
  ["gets stuck", Array(7).fill(failing), ["stuck"], []],
])(
  "a run that %s in the batch that rebuilds it after an upgrade is announced",
  async (_name, events, notices, audited) => {
    const key = uniqueKey();
    const [{ id }] = (await api.send(key, { type: "run.started" })).runs;
    await server.query(sql`update loopwatch.runs set fold_version = 0, summary_version = 0 where id = ${id}`);
    server.pass(1000);
    await api.send(key, ...events);
    const outbox = await server.query(sql`select kind from loopwatch.outbox where run_id = ${id}`);
    expect(outbox.map(({ kind }) => kind)).toEqual(notices);
    expect((await api.owner.get(`audit?runId=${id}`)).body.items.map(({ action }) => action)).toEqual(audited);
  },
);
