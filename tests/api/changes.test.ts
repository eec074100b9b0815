import { expect, test } from "vitest";
import { parsePatch } from "@/lib/core/changes/parse-patch";
import { sha256 } from "@/lib/text/hash";
import { uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";
import { addPerson, addProject } from "../support/people";
import { changeSetOf, diffOf } from "../support/snapshots";

const server = await serverForFile();
const { api } = server;

async function snapshot(key, tree, fields) {
  server.pass(1000);
  await api.send(key, { type: "snapshot", tree, base: "t0", ...fields }, { type: "run.idle", reason: "no_work" });
  return (await api.run(key)).id;
}
const changes = async (id, query = "", as = api.owner) => (await as.get(`runs/${id}/changes${query}`)).body;
const TAX = diffOf("src/tax.ts", "a\nb\nc\n", "a\nB\nc\n");

test("a person gets each file with its own diff, or the reason that there is none", async () => {
  const listed = [
    { path: ".env", status: "added", added: 1, removed: 0, omitted: "sensitive" },
    { path: "logo.png", status: "modified", omitted: "binary" },
    { path: "forgotten.ts" },
  ];
  const sent = await changeSetOf(api, TAX + diffOf(".env", null, "PIN=unguessable\n"));
  const id = await snapshot(uniqueKey(), "t1", { ...sent, files: [sent.files[0], ...listed], truncated: true });
  expect(await changes(id)).toEqual({
    ...{ tree: "t1", base: "t0", truncated: true, since: null },
    files: [
      { path: "src/tax.ts", status: "modified", from: null, added: 1, removed: 1, patch: TAX },
      { ...listed[0], from: null, patch: null },
      { ...listed[1], from: null, added: 0, removed: 0, patch: null },
      { ...listed[2], status: "modified", from: null, added: 0, removed: 0, patch: null, omitted: "not_sent" },
    ],
  });
  expect((await api.agent.get(`runs/${id}/changes`)).status).toBe(403);
  expect((await api.owner.get(`runs/${id}/changes?tree=t9`)).status).toBe(404);
  expect((await api.owner.get("runs/nothing/changes")).status).toBe(404);
});

test("a file whose tests check less is marked", async () => {
  const source = (it) => `${it}("rounds", () => {\n  expect(tax(1)).toBe(1);\n});\n`;
  const id = await snapshot(
    uniqueKey(),
    "t1",
    await changeSetOf(api, TAX + diffOf("tax.test.ts", source("it"), source("it.skip"))),
  );
  expect((await changes(id)).files.map(({ testMark }) => testMark)).toEqual([undefined, "Skips tests"]);
});

test("a run with no snapshot has no files", async () => {
  const { runs } = await api.send(uniqueKey(), { type: "run.started" });
  expect(await changes(runs[0].id, "?since=review")).toMatchObject({ tree: null, base: null, files: [] });
});

test("a patch is unavailable until it arrives in the run's own project", async () => {
  const patch = diffOf("late.ts", null, `${uniqueKey()}\n`);
  await changeSetOf(await addProject(server.url), patch);
  const id = await snapshot(uniqueKey(), "t1", { files: [{ path: "late.ts", added: 1 }], patch: sha256(patch) });
  expect((await changes(id)).files).toMatchObject([{ added: 1, patch: null, omitted: "unavailable" }]);
  await changeSetOf(api, patch);
  expect((await changes(id)).files).toMatchObject([{ patch }]);
});

test("secrets that the sender left in are masked, and the diff keeps its lines", async () => {
  const [token, body] = [`ghp_${"a1B2".repeat(9)}`, "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"];
  const key = ["BEGIN", "END"].map((edge) => `-----${edge} PRIVATE KEY-----`).join(`\n${body}\n${body}\n`);
  const sent = await changeSetOf(api, diffOf("keys.ts", "x\n", `x\n${token}\n${key}\n`));
  const run = uniqueKey();
  const id = await snapshot(run, "t1", sent);
  const request = await api.ask(run, { push: { commits: [], ...sent } });
  for (const { files } of [await changes(id), (await api.owner.get(`requests/${request.id}/changes`)).body]) {
    expect(files[0].patch).not.toMatch(new RegExp(`${token}|${body}`));
    expect(parsePatch(files[0].patch)).toMatchObject([{ added: 5, removed: 0, damaged: false }]);
  }
});

test("since a review: only what changed after this person's own, with what was undone", async () => {
  const key = uniqueKey();
  const [kept, undone] = [diffOf("kept.ts", "1\n", "2\n"), diffOf("undone.ts", "1\n", "2\n")];
  const image = [{ path: "logo.png", omitted: "binary" }];
  const id = await snapshot(
    key,
    "t1",
    await changeSetOf(api, TAX + kept + undone + diffOf("draft.ts", null, "x\n"), image),
  );
  const comments = [{ path: "src/tax.ts", line: 2, text: "Why?" }];
  await api.owner.post(`runs/${id}/review`, { outcome: "sent_back", tree: "t1", comments });
  expect((await changes(id, "?since=review")).files).toEqual([]);
  await snapshot(key, "t2", await changeSetOf(api, diffOf("src/tax.ts", "a\nb\nc\n", "a\nB\nc\nd\n") + kept, image));

  expect(await changes(id, "?since=review")).toMatchObject({
    tree: "t2",
    since: { tree: "t1" },
    files: [
      { path: "src/tax.ts", added: 1, removed: 0, patch: expect.stringContaining(" B\n c\n+d\n") },
      { path: "logo.png", patch: null, inexact: true },
      { path: "undone.ts", reverted: true, patch: expect.stringContaining("-2\n+1\n") },
      { path: "draft.ts", status: "deleted", reverted: true, removed: 1 },
    ],
  });
  expect((await changes(id, "?tree=t1")).files).toHaveLength(5);
  const { caller: other } = await addPerson(server.url, "viewer");
  expect(await changes(id, "?since=review", other)).toEqual(await changes(id));
  expect((await api.owner.get(`runs/${id}/reviews`)).body.items).toMatchObject([{ tree: "t1", mine: true, comments }]);
  expect((await other.get(`runs/${id}/reviews`)).body.items).toMatchObject([{ mine: false }]);
});
