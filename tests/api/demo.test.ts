import { expect, onTestFinished, test, vi } from "vitest";
import * as demo from "@/lib/demo/play";
import { apiOf, callerFor } from "../support/api";
import { serverForFile } from "../support/in-process/server";
import { verifyText } from "../support/in-process/verify";
import { addPerson, addProject } from "../support/people";

const server = await serverForFile();
const { url } = server;
const { owner } = server.api;

const demoTokenFrom = async (caller) => (await caller.post("demo")).body.token;
const works = async (token) => (await callerFor(url, token).get("runs")).status === 200;

test("the demo's token ends with the token that asked for it, also after it has asked for another", async () => {
  const project = await addProject(url);
  const token = await demoTokenFrom(callerFor(url, await demoTokenFrom(project.agent)));
  expect(await works(token)).toBe(true);
  await owner.delete(`tokens/${project.tokenId}`);
  expect(await works(token)).toBe(false);
});

test.each(["browser", "caller"])("the demo's token ends with the reviewer whose %s asked for it", async (way) => {
  const reviewer = await addPerson(url, "reviewer");
  const token = await demoTokenFrom(reviewer[way]);
  expect(await works(token)).toBe(true);
  await owner.delete(`people/${reviewer.id}`);
  expect(await works(token)).toBe(false);
});

test("a removed demo leaves nothing in the audit log's list, and the export verifies", async () => {
  await owner.delete("demo");
  const before = (await owner.get("audit?limit=1000")).body.items;
  const agent = apiOf(url, await demoTokenFrom(owner));
  expect((await owner.post("projects/demo/tokens", { name: "real" })).status).toBe(422);
  await agent.decide((await agent.ask("made-up")).id);
  await agent.send("made-up", { type: "run.finished", outcome: "succeeded" });
  await owner.call("PATCH", "projects/demo/settings", { keepGoing: true });
  await owner.post("rules", { project: "demo", outcome: "approved", match: { kind: "command", command: "made-up" } });
  expect((await owner.get("audit?limit=1000")).body.items).toHaveLength(before.length + 4);

  await owner.delete("demo");
  expect((await owner.get("audit?limit=1000")).body.items).toEqual(before);
  const { text } = await owner.get("audit/export");
  expect(text).not.toContain("made-up");
  expect((await verifyText(text)).code).toBe(0);
});

test("a demo goes on while its server plays it, and says that it ended once none does", async () => {
  let die;
  const play = vi
    .spyOn(demo, "playDemo")
    .mockClear()
    .mockReturnValue(
      new Promise((resolve) => {
        die = resolve;
      }),
    );
  onTestFinished(() => play.mockRestore());
  await owner.post("demo/play");
  const agent = apiOf(url, play.mock.calls[0][0].token);
  const { id } = await agent.ask("waits");
  await server.sweepFor(30_000);
  expect((await agent.request(id)).status).toBe("pending");

  die();
  await server.sweepFor(15_000);
  expect((await agent.request(id)).status).toBe("withdrawn");
  expect(await agent.run("waits")).toMatchObject({ state: "finished", summary: expect.stringContaining("demo ended") });
});

test("a restricted demo is not there for outsiders to remove, and only an owner starts it anew", async () => {
  const [outsider, member] = [await addPerson(url, "reviewer"), await addPerson(url, "reviewer")];
  const token = await demoTokenFrom(owner);
  await owner.call("PATCH", "projects/demo/settings", { restricted: true });
  await owner.call("PUT", `projects/demo/members/${member.id}`, { role: "reviewer" });
  await apiOf(url, token).ask("hidden");

  for (const caller of [outsider.caller, server.api.agent]) {
    expect((await caller.delete("demo")).body).toEqual({ removed: false });
    expect((await caller.post("demo")).status).toBe(409);
  }
  expect((await outsider.caller.post("demo/play")).status).toBe(409);
  for (const caller of [member.caller, callerFor(url, token)])
    expect([(await caller.delete("demo")).status, (await caller.post("demo")).status]).toEqual([403, 403]);
  expect(await apiOf(url, token).pending("hidden")).toHaveLength(1);

  const exported = async () => (await outsider.caller.get("audit/export")).text;
  const deletions = (await exported()).split("project.deleted").length;
  expect((await owner.delete("demo")).body).toEqual({ removed: true });
  expect((await exported()).split("project.deleted")).toHaveLength(deletions);
  expect((await verifyText(await exported())).code ?? 0).toBe(0);
});

test("starting the demo anew is no way around a viewer's role there, or around rules being for owners", async () => {
  const [lowered, reviewer] = [await addPerson(url, "reviewer"), await addPerson(url, "reviewer")];
  await owner.post("demo");
  await owner.call("PUT", `projects/demo/members/${lowered.id}`, { role: "viewer" });
  expect((await lowered.caller.post("demo")).status).toBe(403);
  expect((await reviewer.caller.post("demo")).status).toBe(201);
  await owner.call("PATCH", "projects/demo/settings", { rulesByOwnersOnly: true });
  expect((await reviewer.caller.post("demo")).status).toBe(403);
  expect((await owner.delete("demo")).body).toEqual({ removed: true });
});
