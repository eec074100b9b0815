import { describe, expect, test } from "vitest";
import { escalation } from "@/cli/loop/escalate";
import { toDecidable } from "@/lib/present/decidable";
import { deliverySteps } from "@/lib/present/request";
import { readNow } from "@/lib/server/screens/now";
import { readRequestScreen } from "@/lib/server/screens/request";
import { uniqueKey } from "../support/api";
import { ownerContext } from "../support/in-process/owner-context";
import { serverForFile } from "../support/in-process/server";
import { addProject } from "../support/people";

const server = await serverForFile();
const { api } = server;
const ctx = await ownerContext(server);

describe("the order of requests", () => {
  async function crowdedProject(fields: object) {
    const own = await addProject(server.url);
    const crowd = [];
    for (let n = 0; n < 42; n++) crowd.push(await own.ask("crowd", { title: `Crowd ${n}`, ...fields }));
    return { own, crowd };
  }
  const titlesOn = ({ cards }) => cards.map(([{ request }]) => request.title);

  test("a blocking request comes before any number of older notes, and the rest are in reach", async () => {
    const { own, crowd } = await crowdedProject({ blocking: false });
    const urgent = await own.ask("other", { title: "Urgent" });
    const now = await readNow(ctx, { project: own.project });
    expect(titlesOn(now).slice(0, 3)).toEqual(["Urgent", "Crowd 0", "Crowd 1"]);
    expect(now).toMatchObject({ leftOut: 2, morePages: 2 });
    const more = await readNow(ctx, { project: own.project, pages: 2 });
    expect([more.cards.length, more.leftOut]).toEqual([43, 0]);
    expect((await readRequestScreen(ctx, crowd[0].id, own.project))?.nextId).toBe(urgent.id);
  });

  test("runs take turns, on Now and from one request to the next, and a decided card keeps its place", async () => {
    const { own, crowd } = await crowdedProject({});
    await own.ask("noting", { title: "Note", blocking: false });
    const [second, third] = [await own.ask("second", { title: "Second" }), await own.ask("third", { title: "Third" })];
    const titles = titlesOn(await readNow(ctx, { project: own.project }));
    expect([...titles.slice(0, 4), titles.at(-1)]).toEqual(["Crowd 0", "Second", "Third", "Crowd 1", "Note"]);

    for (const [decided, next] of [
      [crowd[0], second],
      [second, third],
      [third, crowd[1]],
    ]) {
      await own.decide(decided.id);
      expect((await readRequestScreen(ctx, decided.id, own.project))?.nextId).toBe(next.id);
    }
    expect(titlesOn(await readNow(ctx, { project: own.project })).slice(0, 4)).toEqual(titles.slice(0, 4));
  });

  test("a run's children share its turns", async () => {
    const own = await addProject(server.url);
    await own.send("parent", { type: "run.started" });
    for (const child of ["a", "b"]) {
      await own.send(child, { type: "run.started", parent: "parent" });
      await own.ask(child, { title: child });
    }
    await own.ask("other", { title: "other" });
    expect(titlesOn(await readNow(ctx, { project: own.project }))).toEqual(["a", "other", "b"]);
  });
});

describe("what the run did after a decision", () => {
  async function lastStep(id: string) {
    const screen = await readRequestScreen(ctx, id);
    return screen && deliverySteps(screen.request, screen.run).at(-1);
  }
  const answer = (text: string) => ({ outcome: "answered", answers: { answer: [text] } });

  test.each([{ outcome: "rejected" }, answer("Give up")])("a loop that is told %j gave up", async (decision) => {
    const run = uniqueKey();
    const { id } = await api.ask(run, escalation({ title: "Keep trying?", context: "", summary: "" }, 3));
    const screen = await readRequestScreen(ctx, id);
    expect(screen && toDecidable(screen.request).ending).toBe("give_up");
    await api.decide(id, decision);
    expect(await lastStep(id)).toMatchObject({ label: "Not ended yet" });
    await api.send(run, { type: "receipt", of: id }, { type: "run.finished", outcome: "gave_up" });
    expect((await api.request(id)).resumedAt).toBeNull();
    expect(await lastStep(id)).toMatchObject({ label: "Run gave up", state: "ended" });
  });

  test("the last step of a run that a limit's rejection stops is no resumption", async () => {
    const own = await addProject(server.url);
    await api.owner.call("PATCH", `projects/${own.project}/settings`, { limits: { costUsd: 1 } });
    await own.send("costly", { type: "usage", costUsd: 2 });
    const [{ id }] = await own.pending("costly");
    await own.decide(id, { outcome: "rejected" });
    await own.send("costly", { type: "message", text: "Stopping" }, { type: "run.finished", outcome: "cancelled" });
    expect((await api.request(id)).resumedAt).toBeNull();
    expect(await lastStep(id)).toMatchObject({ label: "Run stopped" });
  });

  test("a run that fails at once has not resumed, and one that works on after a rejection has", async () => {
    const [failing, working] = [await api.ask(uniqueKey()), await api.ask(uniqueKey())];
    await api.decide(failing.id);
    await api.decide(working.id, { outcome: "rejected" });
    await api.send(failing.run, { type: "run.finished", outcome: "failed" });
    await api.send(working.run, { type: "message", text: "Another way" }, { type: "run.finished", outcome: "failed" });
    expect(await lastStep(failing.id)).toMatchObject({ label: "Run failed" });
    expect(await lastStep(working.id)).toMatchObject({ label: "Resumed" });
  });
});

test.each([[{ command: " ", description: "List" }], [{ description: "List" }], [{}], [""]])(
  "an edit to %j is refused",
  async (input) => {
    const action = { tool: "Bash", input: { command: "ls", description: "List" } };
    const { id } = await api.ask(uniqueKey(), { action, editable: true });
    const { status, body } = await api.owner.post(`requests/${id}/decision`, { outcome: "approved", input });
    expect([status, body.detail]).toEqual([422, expect.stringContaining("empty")]);
    expect((await api.request(id)).status).toBe("pending");
  },
);
