import path from "node:path";
import { Webhook } from "standardwebhooks";
import { expect } from "vitest";
import { apiOf, callerFor, callerWith, signIn, signInBy } from "../support/api";
import { exportOf, verifyText } from "../support/audit";
import { addPerson, addProject, browserFor, linkOf } from "../support/people";
import { addDestination, type Receiver, WEBHOOK_SECRET } from "../support/receiver";
import { RELEASE } from "./release";

// The release's own sample, since today's may use what the release lacks.
const { fillSample, readSample } = await import(path.join(RELEASE, "scripts", "release", "sample.ts"));

const LISTS = ["people", "invitations", "tokens", "destinations", "schedules", "decisions", "hosts"];
const FAILURE = {
  type: "tool.finished",
  tool: "Bash",
  input: { command: "make" },
  output: "Error: no rule",
  ok: false,
};
const NPM_TEST = { action: { tool: "Bash", input: { command: "npm test" } } };
/** These move with the clock or with use. */
const MOVING = ["lastUsedAt", "lastSeenAt", "nextAt", "dueAt"];

async function ok(call) {
  const { status, text, body } = await call;
  expect(status, text).toBeLessThan(300);
  return body;
}

async function readAll(url: string) {
  const api = apiOf(url);
  const { audit, ...sample } = await readSample(api);
  const held = { ...sample, settings: await ok(api.owner.get("projects/default/settings")) };
  for (const list of LISTS) held[list] = (await ok(api.owner.get(list))).items;
  held.verdicts = await api.verdicts("finished");
  held.key = await ok(api.owner.get("audit/key"));
  return JSON.parse(JSON.stringify(held, (key, value) => (MOVING.includes(key) ? undefined : value)));
}

/** People, and each way in which they and their agents are let in. */
async function addAccess(url: string) {
  const { owner } = apiOf(url);
  const [reviewer, project, revoked] = [await addPerson(url, "reviewer"), await addProject(url), await addProject(url)];
  await ok(owner.delete(`tokens/${revoked.tokenId}`));
  const link = linkOf((await ok(reviewer.browser.post("devices/pairings"))).url);
  const phone = browserFor(url, (await signInBy(url, "pairing", { link })).cookie);
  const removed = await addPerson(url, "reviewer");
  await ok(owner.delete(`people/${removed.id}`));
  const invitation = await ok(owner.post("invitations", { email: "late@example.com", role: "viewer" }));
  await project.send("elsewhere", { type: "run.started" });

  async function check() {
    for (const caller of [reviewer.browser, reviewer.caller, phone]) {
      expect(await ok(caller.get("me"))).toMatchObject({ id: reviewer.id, role: "reviewer" });
    }
    expect((await signIn(url, reviewer)).cookie).not.toBe("");
    expect((await ok(project.agent.get("runs"))).items).toMatchObject([{ key: "elsewhere" }]);
    for (const caller of [callerFor(url, revoked.token), removed.browser, removed.caller]) {
      expect((await caller.get("runs")).status).toBe(401);
    }
    const acceptance = { link: linkOf(invitation.url), name: "Late", password: "a long enough password" };
    await ok(callerWith(url, {}).post("invitations/accept", acceptance));
  }
  return { reviewer, check };
}

/** Fills the release's server with something of each kind. Gives the check to make of the server that takes its place. */
export async function fillInstallation(url: string, receiver: Receiver) {
  const api = apiOf(url);
  await fillSample(api);
  const access = await addAccess(url);
  await api.send("stuck", { type: "run.started", title: "Build the parser" }, ...Array(8).fill(FAILURE));
  expect((await api.run("stuck")).state).toBe("stuck");
  await api.send("deleted", { type: "run.finished", outcome: "failed" });
  await ok(api.owner.delete(`runs/${(await api.run("deleted")).id}`));
  await ok(api.agent.post("host", { name: "laptop", typed: true }));
  await ok(api.owner.post("schedules", { project: "default", task: "yearly", cron: "0 3 1 7 *", timeZone: "UTC" }));
  const [inbox, device] = [receiver.inbox(), receiver.device()];
  const notified = await addProject(url);
  await addDestination(url, inbox.url, { project: notified.project });
  await ok(access.reviewer.browser.call("PUT", "me/push", device.subscription));
  await ok(access.reviewer.browser.call("PATCH", "me/push", { preferences: { project: notified.project } }));
  const [held, exported] = [await readAll(url), await exportOf(url)];

  return async function checkInstallation() {
    expect(await readAll(url)).toMatchObject(held);
    await access.check();

    // The old chain, entry for entry, under the old key.
    const entries = exported.trimEnd().split("\n");
    const { head } = JSON.parse(entries.pop());
    const chain = await exportOf(url);
    expect(chain.split("\n").slice(0, entries.length)).toEqual(entries);
    expect(verifyText(chain, "--key", head.publicKey, "--includes", head.hash).code).toBe(0);
    expect(verifyText(exported).code).toBe(0);

    const pages = ["/", "/history", "/settings", `/requests/${held.requests[0].id}`, `/runs/${held.finished.id}`];
    for (const page of pages) expect((await access.reviewer.browser.get(page)).status, page).toBe(200);
    expect((await ok(api.owner.get("runs?q=parser"))).items).toMatchObject([{ key: "stuck" }]);

    // A new event makes today's diagnosis take up a run that the release diagnosed.
    await api.send("stuck", FAILURE);
    expect(await api.run("stuck")).toMatchObject({ state: "stuck", toolCalls: 9 });
    const { events, ...finished } = held.finished;
    await api.send("finished", { type: "x_late", at: events[0].at });
    expect(await api.run("finished")).toMatchObject(finished);
    expect(await api.events("finished")).toHaveLength(events.length + 1);

    const [pending] = await api.pending("waiting");
    await ok(access.reviewer.browser.post(`requests/${pending.id}/decision`, { outcome: "approved" }));
    expect((await ok(api.agent.get(`requests/${pending.id}`))).decision.outcome).toBe("approved");
    expect((await api.ask("waiting", NPM_TEST)).decision.by.kind).toBe("rule");

    const [posted, pushed] = [inbox.got.length, device.got.length];
    await notified.ask("later", { title: "Still notified?" });
    const { body, headers } = await inbox.message(posted);
    expect(new Webhook(WEBHOOK_SECRET).verify(body, headers)).toMatchObject({ type: "request.opened" });
    expect(JSON.stringify(await device.json(pushed))).toContain("Still notified?");
  };
}
