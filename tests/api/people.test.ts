import { expect, test } from "vitest";
import { callerWith, signIn, uniqueKey } from "../support/api";
import { auditOf } from "../support/audit";
import { serverForFile, serverForTest } from "../support/in-process/server";
import { addPerson, browserFor, linkOf } from "../support/people";
import { OWNER } from "../support/server";

const server = await serverForFile();
const { api } = server;

const { url, owner } = api;
const anEmail = () => `${uniqueKey("guest")}@example.com`;
const invite = async (email = anEmail(), role = "viewer", by = owner) =>
  (await by.post("invitations", { email, role })).body;
const accept = (invitation: { url: string }, fields: object = {}) =>
  callerWith(url, {}).post("invitations/accept", {
    link: linkOf(invitation.url),
    name: "Guest",
    password: "long enough",
    ...fields,
  });

test("an invitation makes one account, with the address and role that the owner chose", async () => {
  const email = anEmail();
  const invitation = await invite(` ${email.toUpperCase()} `, "reviewer");
  expect((await owner.get("invitations?limit=1000")).text).toContain(email);
  expect((await accept(invitation, { password: "short" })).body.detail).toContain("8 characters");

  const replies = await Promise.all([1, 2].map(() => accept(invitation, { role: "owner", email: anEmail() })));
  expect(replies.map(({ status }) => status).sort()).toEqual([201, 403]);
  const { cookie } = await signIn(url, { email, password: "long enough" });
  const me = (await browserFor(url, cookie).get("me")).body;
  expect(me).toEqual({ id: me.id, name: "Guest", email, role: "reviewer" });
  expect(await auditOf(url, me.id)).toEqual([`Guest joined as a reviewer, invited by ${OWNER.email}.`]);
  expect((await owner.post("invitations", { email, role: "viewer" })).body.code).toBe("already_here");
  expect((await owner.get("audit/export")).text).not.toContain(linkOf(invitation.url));
});

test("a replaced or revoked invitation is dead", async () => {
  const first = await invite();
  const second = await invite(first.email);
  expect((await accept(first)).body.code).toBe("bad_link");
  expect((await owner.delete(`invitations/${second.id}`)).status).toBe(200);
  expect((await accept(second)).body.code).toBe("bad_link");
  expect((await auditOf(url, second.id))[1]).toBe(`${OWNER.email} revoked the invitation for ${first.email}.`);
});

test("an invitation expires", async () => {
  const invitation = await invite();
  server.setClock(Date.parse(invitation.expiresAt));
  expect((await accept(invitation)).body.code).toBe("bad_link");
});

test("a demoted owner loses the role at once, and cannot return through their own invitation", async () => {
  const other = await addPerson(url, "owner");
  const wayBack = await invite(anEmail(), "owner", other.caller);
  await owner.call("PATCH", `people/${other.id}`, { role: "viewer" });
  expect((await other.caller.get("invitations")).status).toBe(403);
  expect((await other.browser.call("PATCH", `people/${other.id}`, { role: "owner" })).status).toBe(403);
  expect((await accept(wayBack)).status).toBe(403);
  expect((await auditOf(url, other.id)).at(-1)).toBe(
    `${OWNER.email} changed the role of The owner from owner to viewer.`,
  );
});

test("a removed person is out, and their decisions keep their name", async () => {
  const reviewer = await addPerson(url, "reviewer");
  const { id } = await api.ask(uniqueKey());
  await reviewer.caller.post(`requests/${id}/decision`, { outcome: "approved" });
  expect((await owner.delete(`people/${reviewer.id}`)).status).toBe(200);
  expect((await reviewer.caller.get("me")).status).toBe(401);
  expect((await reviewer.browser.get("me")).status).toBe(401);
  expect((await signIn(url, reviewer)).cookie).toBe("");
  expect(await auditOf(url, id)).toEqual([expect.stringMatching(/^The reviewer approved “Push\?” in the run /)]);
  expect((await owner.delete(`people/${reviewer.id}`)).status).toBe(404);
});

test("one owner always remains, even when two remove each other at once", async () => {
  const server = await serverForTest();
  const first = server.api.owner;
  const { id } = (await first.get("me")).body;
  expect((await first.delete(`people/${id}`)).body.code).toBe("last_owner");
  expect((await first.call("PATCH", `people/${id}`, { role: "reviewer" })).body.code).toBe("last_owner");

  const second = await addPerson(server.url, "owner");
  const page = (await first.get("people?limit=1")).body;
  expect((await first.get(`people?limit=1&cursor=${page.next}`)).body).toMatchObject({
    items: [{ id: second.id }],
    next: null,
  });
  const replies = await Promise.all([first.delete(`people/${second.id}`), second.caller.delete(`people/${id}`)]);
  expect(replies.filter(({ status }) => status === 200)).toHaveLength(1);
  const survivor = replies[0].status === 200 ? first : second.caller;
  expect((await survivor.get("people")).body.items).toMatchObject([{ role: "owner" }]);
});

test("a viewer changes their own name and password, which signs out their other browsers", async () => {
  const viewer = await addPerson(url, "viewer");
  const other = browserFor(url, (await signIn(url, viewer)).cookie);
  expect((await viewer.browser.call("PATCH", "me", { name: "  " })).status).toBe(422);
  const renamed = await viewer.browser.call("PATCH", "me", { name: "Night shift", role: "owner" });
  expect(renamed.body).toMatchObject({ name: "Night shift", role: "viewer" });

  const password = "another long password";
  expect((await viewer.browser.post("me/password", { current: "wrong", password })).body.code).toBe("wrong_password");
  expect((await viewer.browser.post("me/password", { current: viewer.password, password })).status).toBe(200);
  expect((await other.get("me")).status).toBe(401);
  expect((await viewer.browser.get("me")).body.role).toBe("viewer");
  expect((await signIn(url, viewer)).cookie).toBe("");
  expect((await signIn(url, { email: viewer.email, password })).cookie).not.toBe("");
  expect((await auditOf(url, viewer.id)).slice(1)).toEqual([
    "The viewer changed their name to Night shift.",
    "Night shift changed their password.",
  ]);
});
