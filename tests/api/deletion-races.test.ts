// On PGlite these calls take turns. On Postgres they really race.
import { expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { onPostgres, serverForFile } from "../support/in-process/server";
import { addProject } from "../support/people";

const server = await serverForFile();
const { owner } = server.api;

test.each(["run", "project"])("deleting a %s while it is written to fails no call", async (what) => {
  for (let round = 0; round < (onPostgres ? 12 : 2); round++) {
    const [api, run] = [await addProject(server.url), uniqueKey()];
    const [{ id }] = (await api.send(run, { type: "run.started" })).runs;
    const pending = await api.ask(run);
    const calls = [
      () => api.agent.post("requests", { run, kind: "approval", title: "Again?" }),
      () => api.agent.post("events", { run: `${run}-child`, type: "run.started", parent: run }),
      () => api.agent.post("host", { name: "laptop" }),
      () => owner.post(`runs/${id}/directives`, { kind: "steer", text: "Left" }),
      () => owner.post(`requests/${pending.id}/decision`, { outcome: "approved" }),
      () => owner.call("PUT", `runs/${id}/mute`),
      () =>
        owner.post("rules", {
          project: api.project,
          run,
          outcome: "approved",
          match: { kind: "command", command: "ls" },
        }),
    ];
    calls.splice(round % calls.length, 0, () =>
      owner.delete(what === "run" ? `runs/${id}` : `projects/${api.project}`),
    );
    const replies = await Promise.all(calls.map((call) => call()));
    expect(replies.filter(({ status }) => ![200, 201, 401, 404].includes(status)).map(({ text }) => text)).toEqual([]);
  }
});
