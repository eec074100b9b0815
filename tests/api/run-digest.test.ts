import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";

const { api } = await serverForFile();

const sorted = (_key, value) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

test("a finished run's digest can be checked from its events, as docs/reference/security.md says", async () => {
  const key = uniqueKey();
  const step = { type: "tool.finished", tool: "Bash", input: { z: [1, null, { b: "é\n", a: 1.5 }], a: true } };
  await api.send(key, { type: "run.started", x_own: null }, step, { type: "run.finished", outcome: "failed" });
  const digest = (await api.events(key)).reduce(
    (previous, { receivedAt: _, ...event }) =>
      createHash("sha256")
        .update(previous + JSON.stringify(event, sorted))
        .digest("hex"),
    "0".repeat(64),
  );
  const [entry] = (await api.owner.get(`audit?subject=${(await api.run(key)).id}`)).body.items;
  expect(entry.detail).toMatchObject({ events: 3, digest });
});
