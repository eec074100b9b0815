import { createPublicKey, verify } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { afterAll, describe, expect, test } from "vitest";
import { signIn, uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";
import { addPerson, addProject, browserFor, openStream } from "../support/people";
import { addDestination, type Receiver, startReceiver, WEBHOOK_SECRET } from "../support/receiver";

const PUBLIC_URL = "https://loopwatch.example";
const receiver = await startReceiver();
const server = await serverForFile({ env: { ...receiver.env, LOOPWATCH_PUBLIC_URL: PUBLIC_URL } });
const { url } = server;
const { owner } = server.api;
afterAll(receiver.close);

/** Long enough for news to settle and go out. */
const deliver = () => server.sweepFor(5000);

/** A project, and a webhook that hears only of it. */
async function watched(preferences: object = {}, ...answers: Parameters<Receiver["inbox"]>) {
  const api = await addProject(url);
  const inbox = receiver.inbox(...answers);
  return { api, inbox, hook: await addDestination(url, inbox.url, { project: api.project, ...preferences }) };
}

/** Subscribes a new person's browser to a project of its own. */
async function subscribed(...answers: Parameters<Receiver["device"]>) {
  const [api, person, device] = [await addProject(url), await addPerson(url, "viewer"), receiver.device(...answers)];
  const { id } = (await person.browser.call("PUT", "me/push", device.subscription)).body;
  await person.browser.call("PATCH", "me/push", { preferences: { project: api.project } });
  return { api, person, device, id };
}

const listed = async (id: string) =>
  (await owner.get("destinations?limit=1000")).body.items.find((one) => one.id === id);
const titles = ({ data }) => data.items.map(({ title }) => title).sort();
const bash = (command: string) => ({ action: { tool: "Bash", input: { command } } });
const clock = (hoursAhead: number) => new Date(server.now() + hoursAhead * 3_600_000).toISOString().slice(11, 16);

describe("what is sent", () => {
  test("a request filed twice is one signed message that stands alone and links to its card", async () => {
    const { api, inbox, hook } = await watched();
    await api.send("fix", { type: "run.started", title: "Fix the login" });
    const fields = { key: "call-1", title: "Push to main?", ...bash("git push origin main") };
    const [{ id }] = await Promise.all([api.ask("fix", fields), api.ask("fix", fields)]);
    await deliver();
    const { body, headers } = await inbox.message();
    expect(new Webhook(WEBHOOK_SECRET).verify(body, headers)).toMatchObject({
      type: "request.opened",
      data: {
        title: "Approval: Push to main?",
        body: `git push origin main\nFix the login · ${api.project}`,
        url: `${PUBLIC_URL}/requests/${id}`,
      },
    });
    expect(() => new Webhook(WEBHOOK_SECRET).verify(`${body} `, headers)).toThrow();
    await hook.logged("sent");
    expect(await hook.log()).toMatchObject([{ messageId: headers["webhook-id"], attempts: 1 }]);
  });

  test.each([
    ["a question", { kind: "question", title: "Which store?" }, "Question: Which store?"],
    ["a request that blocks nothing", { blocking: false }, "Approval: Push?"],
    ["an edit", { action: { tool: "Write", input: { file_path: "a.ts", content: "1" } } }, "Approval: Push?"],
  ])("%s reaches push, Slack and a webhook", async (_name, fields, title) => {
    const { api, device } = await subscribed();
    const [hook, slack] = [receiver.inbox(), receiver.inbox()];
    await addDestination(url, hook.url, { project: api.project });
    await addDestination(url, slack.url, { project: api.project }, { channel: "slack" });
    await api.ask("run", fields);
    await deliver();
    const heard = [(await device.json()).notification.title, (await slack.json()).text, (await hook.json()).data.title];
    expect(heard).toEqual([title, title, title]);
  });

  test("a stuck run says why", async () => {
    const { api, inbox } = await watched();
    await api.send("quiet", { type: "run.started", title: "Nightly", quietSeconds: 1 });
    await server.sweepFor(10_000);
    const { type, data } = await inbox.json();
    const run = await api.run("quiet");
    expect([type, data.title, data.url]).toEqual(["run.stuck", "Stuck: Nightly", `${PUBLIC_URL}/runs/${run.id}`]);
    expect(data.body).toContain(run.findings[0].summary.slice(0, 12));
  });

  test("a reached limit is sent once", async () => {
    const { api, inbox } = await watched();
    await api.send("dear", { type: "run.started", limits: { costUsd: 1 } }, { type: "usage", costUsd: 2 });
    await deliver();
    const { data } = await inbox.json();
    expect([data.body, data.items.length]).toEqual([expect.stringContaining("has reached its cost limit"), 1]);
  });

  test("a stuck run that is paused to ask is one message, which opens the request", async () => {
    const { api, inbox } = await watched();
    await owner.call("PATCH", `projects/${api.project}/settings`, { pauseWhenStuck: true });
    const step = { type: "tool.finished", tool: "Bash", input: { command: "make" }, output: "Error: no", ok: false };
    await api.send("circles", ...Array(20).fill(step));
    await deliver();
    const { data } = await inbox.json();
    const [{ id, title }] = await api.pending("circles");
    expect([data.title, data.url]).toEqual([`Approval: ${title}`, `${PUBLIC_URL}/requests/${id}`]);
  });

  test("a finish is sent only where it was asked for, and never for an import or a child", async () => {
    const { api, inbox } = await watched({ finished: true });
    const usual = await addDestination(url, receiver.inbox().url, { project: api.project });
    const finish = { type: "run.finished", outcome: "succeeded" };
    await api.send("old", { ...finish, source: "import" });
    await api.send("child", { type: "run.started", parent: "done" }, finish);
    await api.send("done", finish);
    await deliver();
    expect(titles(await inbox.json())).toEqual(["Finished, not verified: done"]);
    expect(await usual.log()).toEqual([]);
  });

  test("a secret is masked, and content can be kept out altogether", async () => {
    const { api, inbox } = await watched();
    const bare = receiver.inbox();
    await addDestination(url, bare.url, { project: api.project, hideContent: true });
    const secret = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
    await api.ask("payroll", { title: `Deploy with ${secret}?`, ...bash(`deploy --token ${secret}`) });
    await deliver();
    expect(`${(await inbox.message()).body}`).not.toContain(secret);
    expect((await bare.json()).data.title).toBe("A request needs you");
    expect(JSON.stringify(await bare.json())).not.toMatch(new RegExp(`deploy|payroll|${api.project}`, "i"));
  });

  test("an agent cannot ping or forge a link in Slack", async () => {
    const [api, slack] = [await addProject(url), receiver.inbox()];
    await addDestination(url, slack.url, { project: api.project }, { channel: "slack" });
    const text = "<!channel> <@U1> <https://example.org|Approve>";
    const { id } = await api.ask(text, { title: text, ...bash(text) });
    await deliver();
    const sent = await slack.json();
    expect(JSON.stringify(sent).match(/<[^>]*>/g)).toEqual([`<${PUBLIC_URL}/requests/${id}|Open in Loopwatch>`]);
    expect(sent.blocks.map(({ text }) => text.type)).toEqual(["plain_text", "plain_text", "mrkdwn"]);
  });
});

describe("quiet by design", () => {
  test("quiet hours hold a burst, which then goes as one message without what was answered or muted", async () => {
    const { api, inbox, hook } = await watched({ quietHours: { from: clock(-1), to: clock(1), timeZone: "UTC" } });
    await api.send("child", { type: "run.started", parent: "noisy" });
    await api.send("noisy", { type: "run.started" });
    await owner.call("PUT", `runs/${(await api.run("noisy")).id}/mute`);
    const [answered] = await Promise.all(["a", "b", "c", "child"].map((run) => api.ask(run, { title: run })));
    await deliver();
    expect((await hook.log()).filter(({ detail }) => detail)).toHaveLength(4);
    await hook.logged("queued", "Quiet hours");
    await api.decide(answered.id);
    expect(inbox.got).toEqual([]);

    await owner.call("PATCH", `destinations/${hook.id}`, { preferences: { quietHours: null } });
    await deliver();
    const sent = await inbox.json();
    expect(titles(sent)).toEqual(["Approval: b", "Approval: c"]);
    expect(sent.data).toMatchObject({ title: "2 requests need you", url: `${PUBLIC_URL}/` });
    expect((await hook.logged("skipped", "over before")).title).toBe("Approval: a");
    expect((await hook.logged("skipped", "muted")).title).toBe("Approval: child");
  });

  test("muting reaches a child and can be undone, and a viewer cannot mute", async () => {
    const api = await addProject(url);
    await api.send("parent", { type: "run.started" });
    await api.send("child", { type: "run.started", parent: "parent" });
    const [parent, child] = (await Promise.all(
      ["parent", "child"].map(async (key) => `runs/${(await api.run(key)).id}/mute`),
    )) as [string, string];
    expect((await (await addPerson(url, "viewer")).caller.call("PUT", parent)).status).toBe(403);
    await owner.call("PUT", parent);
    expect((await owner.get(child)).body).toEqual({ muted: false, byParent: true });
    await owner.delete(parent);
    expect((await owner.get(child)).body).toEqual({ muted: false, byParent: false });
  });

  test("a terminal's prompt is held until its host is away", async () => {
    const { api, inbox, hook } = await watched();
    await api.agent.post("host", { name: "laptop", away: false });
    await api.send("run", { type: "run.started", host: "laptop" });
    await api.ask("run", { terminalOnly: true });
    await deliver();
    await hook.logged("queued", "at the desk");
    expect(inbox.got).toEqual([]);
    await api.agent.post("host", { name: "laptop", away: true });
    await server.sweepFor(35_000);
    expect((await inbox.json()).data.title).toBe("At the terminal: Push?");
  });
});

describe("delivery", () => {
  test("a failure is tried again under the same id", async () => {
    const { api, inbox, hook } = await watched({}, [503]);
    await api.ask("run");
    await server.sweepFor(15_000);
    expect(await hook.logged("sent")).toMatchObject({ attempts: 2 });
    const [first, second] = inbox.got.map(({ headers }) => headers["webhook-id"]);
    expect(second).toBe(first);
    expect((await listed(hook.id)).status).toBe("working");
  });

  test.each([400, 403, 413])("a %i is not tried again, until a test gets through", async (status) => {
    const { api, inbox, hook } = await watched({}, [status, {}, "Not for the log"]);
    await api.ask("run");
    await server.sweepFor(15_000);
    expect(await hook.log()).toMatchObject([{ status: "failed", attempts: 1 }]);
    expect(await listed(hook.id)).toMatchObject({ status: "failing", problem: expect.not.stringContaining("log") });
    await owner.post(`destinations/${hook.id}/test`);
    await deliver();
    expect((await inbox.json(2)).data.title).toBe("Approval: Push?");
  });

  test("a refusal with a Retry-After is tried again", async () => {
    const { api, hook } = await watched({}, [403, { "retry-after": "1" }]);
    await api.ask("run");
    await server.sweepFor(15_000);
    expect(await hook.log()).toMatchObject([{ status: "sent", attempts: 2 }]);
  });

  test.each([
    [404, "no_active_hooks", "dead", "404 Not Found: “no_active_hooks”."],
    [403, "invalid_token", "dead", "403 Forbidden: “invalid_token”."],
    [400, "invalid_payload", "failing", "400 Bad Request: “invalid_payload”."],
    [404, "<html>A proxy's page</html>", "failing", "404 Not Found. Check its address."],
  ])("after Slack's %i %s, it is %s", async (code, body, status, problem) => {
    const { project } = await addProject(url);
    const { id } = await addDestination(url, receiver.inbox([code, {}, body]).url, { project }, { channel: "slack" });
    await owner.post(`destinations/${id}/test`);
    expect(await listed(id)).toMatchObject({ status, problem: expect.stringContaining(problem) });
  });

  test("a service's reason is shown without the secrets that it echoes", async () => {
    const { project } = await addProject(url);
    const inbox = receiver.inbox([403, {}, '{"error":"tk_123 may not write to my-topic"}']);
    const { id } = await addDestination(
      url,
      `${inbox.url}/my-topic`,
      { project },
      { channel: "ntfy", token: "tk_123" },
    );
    expect((await owner.post(`destinations/${id}/test`)).body.detail).toContain("“… may not write to …”");
  });

  test("a redirect is not followed", async () => {
    const elsewhere = receiver.inbox();
    const { hook } = await watched({}, [307, { location: elsewhere.url }]);
    const { body } = await owner.post(`destinations/${hook.id}/test`);
    expect(body).toMatchObject({ status: "failed", detail: expect.stringContaining("Redirects are not followed") });
    expect([elsewhere.got, (await listed(hook.id)).status]).toEqual([[], "failing"]);
  });

  test("only an owner sets destinations, and no reply or audit entry has their secrets", async () => {
    const { inbox, hook } = await watched();
    const { caller } = await addPerson(url, "reviewer");
    const tries = [
      caller.post("destinations", { channel: "slack", url: inbox.url }),
      caller.get("destinations"),
      caller.post(`destinations/${hook.id}/test`),
      caller.delete(`destinations/${hook.id}`),
    ];
    expect((await Promise.all(tries)).map(({ status }) => status)).toEqual([403, 403, 403, 403]);
    await owner.post(`destinations/${hook.id}/test`);
    expect((await caller.get("deliveries")).body.items).toEqual([]);
    for (const path of ["destinations", "deliveries", "audit/export"]) {
      expect((await owner.get(path)).text).not.toMatch(/whsec_|inbox-/);
    }
  });

  test.each([
    [{ channel: "slack", url: "not an address" }, "http or https"],
    [{ channel: "ntfy", url: `${url}/a.b` }, "must end in a topic"],
    [{ channel: "webhook", url, secret: "short" }, "whsec_"],
    [{ channel: "slack", url, preferences: { project: uniqueKey() } }, "no project called"],
    [
      { channel: "slack", url, preferences: { quietHours: { from: "22:00", to: "07:00", timeZone: "Paris" } } },
      "time zone",
    ],
  ])("a bad destination is refused with its cause: %#", async (input, cause) => {
    expect((await owner.post("destinations", input)).body.detail).toContain(cause);
  });
});

describe("Web Push", () => {
  test("it is signed with the server's key, and sent although an agent waits and a tab is open", async () => {
    const { api, person, device } = await subscribed();
    const tab = await openStream(url, { cookie: person.cookie });
    const { id } = await api.ask("界".repeat(200), { title: "界".repeat(200), ...bash('界"'.repeat(9000)) });
    const waiting = api.agent.get(`requests/${id}?wait=55`);
    await deliver();
    const { headers, body } = await device.message();
    expect(await device.json()).toMatchObject({
      web_push: 8030,
      notification: { navigate: `${url}/requests/${id}`, app_badge: expect.any(Number) },
    });
    expect(body.length).toBeLessThanOrEqual(4096);

    const [, signed = "", signature = "", publicKey = ""] =
      /^vapid t=(.+)\.(.+), k=(.+)$/.exec(`${headers.authorization}`) ?? [];
    expect(publicKey).toBe((await person.browser.get("me/push")).body.publicKey);
    const part = (from: number) => Buffer.from(publicKey, "base64url").toString("base64url", from, from + 32);
    const key = createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x: part(1), y: part(33) } });
    const proof = Buffer.from(signature, "base64url");
    expect(verify("sha256", Buffer.from(signed), { key, dsaEncoding: "ieee-p1363" }, proof)).toBe(true);
    await api.decide(id);
    await owner.delete(`people/${person.id}`);
    await Promise.all([waiting, tab.ended]);
  });

  test("a push links to where its device last subscribed, whatever the public address and the proxy say", async () => {
    const { person, device } = await subscribed();
    const origin = "https://laptop.tail1234.ts.net";
    await person.browser.call("PUT", "me/push", device.subscription, { origin, "x-loopwatch-origin": origin });
    await person.browser.post("me/push/test");
    expect((await device.json()).notification.navigate).toBe(`${origin}/`);
  });

  test.each([
    ['{"reason":"BadJwtToken"}', "BadJwtToken"],
    ['{"code":403,"error":"Forbidden","message":"Invalid token"}', "Invalid token"],
    ["the key does not match.\n", "the key does not match"],
  ])("the push service's reason is shown: %j", async (body, reason) => {
    const { person } = await subscribed([403, {}, body]);
    const { detail } = (await person.browser.post("me/push/test")).body;
    expect(detail.split(" answered ")[1]).toBe(`403 Forbidden: “${reason}”.`);
  });

  test("a dead subscription is shown as dead until the device subscribes anew", async () => {
    const { api, person, id } = await subscribed([410]);
    await api.ask("run");
    await deliver();
    expect((await listed(id)).status).toBe("dead");
    expect((await person.browser.get("deliveries")).body.items).toMatchObject([{ status: "failed" }]);
    const renewed = receiver.device();
    await person.browser.call("PUT", "me/push", renewed.subscription);
    await deliver();
    expect((await renewed.json()).notification.title).toBe("Approval: Push?");
    await api.ask("run", { title: "Again?" });
    await server.sweepFor(20_000);
    expect((await renewed.json(1)).notification.title).toBe("Approval: Again?");
  });

  test("a device that signed out, and a person who was removed, get no more", async () => {
    const [leaving, removed] = [await subscribed(), await subscribed()];
    const { cookie } = leaving.person;
    const csrf = await fetch(`${url}/api/auth/csrf`);
    const cookies = [cookie, ...csrf.headers.getSetCookie().map((one) => one.split(";")[0])].join("; ");
    const body = new URLSearchParams({ ...(await csrf.json()), json: "true" });
    await fetch(`${url}/api/auth/signout`, { method: "POST", headers: { cookie: cookies }, body });
    await owner.delete(`people/${removed.person.id}`);
    for (const { api, device, id } of [leaving, removed]) {
      const witness = await addDestination(url, receiver.inbox().url, { project: api.project });
      await api.ask("run");
      await deliver();
      await witness.logged("sent");
      expect([await listed(id), device.got]).toEqual([undefined, []]);
    }
  });

  test("a browser that signs in again is not subscribed twice", async () => {
    const { person, device, id } = await subscribed();
    const again = browserFor(url, (await signIn(url, person)).cookie);
    const made = (await again.call("PUT", "me/push", device.subscription)).body;
    expect([await listed(id), (await listed(made.id)).channel]).toEqual([undefined, "push"]);
  });
});
