import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { createSetupLink } from "@/lib/server/access/links";
import { dropRecoveryLink } from "@/lib/server/access/recovery-drop";
import { callerWith, signIn, signInBy, uniqueKey } from "../support/api";
import { serverForFile, serverForTest } from "../support/in-process/server";
import { signOn, signOnSteps, startProvider } from "../support/oidc";
import { addPerson, browserFor, linkOf } from "../support/people";
import { INIT, OWNER } from "../support/server";

const provider = await startProvider();
afterAll(provider.stop);
const server = await serverForFile({ env: provider.env });
const { url } = server;
const { owner } = server.api;
provider.register(url);

const newAddress = () => `${uniqueKey("person")}@example.com`;
const me = (cookie: string, at = url) => browserFor(at, cookie).get("me");
const refused = (error: string) => ({ error, cookie: "" });

function account(email: string, claims: object = {}, at = provider) {
  const subject = uniqueKey("subject");
  at.accounts.set(subject, { email, email_verified: true, ...claims });
  return subject;
}

async function invited(role = "reviewer") {
  const email = newAddress();
  return { email, link: linkOf((await owner.post("invitations", { email, role })).body.url) };
}

async function joined() {
  const { email } = await invited();
  const subject = account(email);
  const { cookie } = await signOn(url, subject);
  return { email, subject, cookie, id: (await me(cookie)).body.id };
}

/** Changes the running server's configuration, as a restart would, until the test ends. */
function reconfigure(change: Partial<typeof server.ctx.config>) {
  const before = { ...server.ctx.config };
  Object.assign(server.ctx.config, change);
  onTestFinished(() => void Object.assign(server.ctx.config, before));
}

describe("who gets in", () => {
  test("an invited person joins with their role and name, lands where they were going, and is audited", async () => {
    const { email, link } = await invited("viewer");
    const { cookie, location } = await signOn(url, account(email.toUpperCase(), { name: "Ada" }), "/history?q=a%26b");
    expect(location).toBe("/history?q=a%26b");
    expect((await me(cookie)).body).toMatchObject({ email, name: "Ada", role: "viewer" });
    const actions = (await owner.get("audit?limit=3")).body.items.map(({ action }) => action);
    expect(actions).toEqual(["person.signed_in", "person.identity_linked", "person.joined"]);

    const again = { link, name: "Someone else", password: "a long enough password" };
    expect((await callerWith(url, {}).post("invitations/accept", again)).body.code).toBe("bad_link");
    expect(await signIn(url, { email, password: "" })).toMatchObject(refused("CredentialsSignin"));
    const change = await browserFor(url, cookie).post("me/password", { current: "", password: "long enough" });
    expect(change.body.code).toBe("no_password");
  });

  test("someone who has a password keeps their account, and the password", async () => {
    const person = await addPerson(url, "reviewer");
    const { cookie } = await signOn(url, account(person.email, { email_verified: "true" }));
    expect((await me(cookie)).body.id).toBe(person.id);
    expect((await signIn(url, person)).cookie).not.toBe("");
  });

  test("an unverified address is refused, whether invited or already here, and the invitation stays", async () => {
    const { email } = await invited();
    for (const email_verified of [false, "false", undefined])
      expect(await signOn(url, account(email, { email_verified }))).toMatchObject(refused("unverified"));
    expect(await signOn(url, account(OWNER.email, { email_verified: false }))).toMatchObject(refused("unverified"));
    expect((await me((await signOn(url, account(email))).cookie)).body.email).toBe(email);
  });

  test("an uninvited address is refused, and the sign-in page still knows where they were going", async () => {
    expect(await signOn(url, account(newAddress()), "/history")).toMatchObject({
      cookie: "",
      location: "/sign-in?error=uninvited&next=%2Fhistory",
    });
  });

  test("an expired invitation is refused until it is renewed", async () => {
    const { email } = await invited();
    const subject = account(email);
    server.pass(8 * 24 * 3_600_000);
    expect(await signOn(url, subject)).toMatchObject(refused("invitation_expired"));
    await owner.post("invitations", { email, role: "viewer" });
    expect((await me((await signOn(url, subject)).cookie)).body.role).toBe("viewer");
  });

  test("a removed person is signed out and refused, and comes back as a new person if invited again", async () => {
    const { email, subject, cookie, id } = await joined();
    await owner.delete(`people/${id}`);
    expect((await me(cookie)).status).toBe(401);
    expect(await signOn(url, subject)).toMatchObject(refused("uninvited"));
    await owner.post("invitations", { email, role: "viewer" });
    const back = (await me((await signOn(url, subject)).cookie)).body;
    expect(back).toMatchObject({ email, role: "viewer" });
    expect(back.id).not.toBe(id);
  });

  test("a changed address signs in as the same person, even if it is now someone else's", async () => {
    const { email, subject, id } = await joined();
    for (const claims of [{ email: newAddress() }, { email: OWNER.email, email_verified: true }]) {
      provider.accounts.set(subject, claims);
      expect((await me((await signOn(url, subject)).cookie)).body).toMatchObject({ id, email });
    }
  });

  test("another subject with the same address is refused, until an owner unlinks the first", async () => {
    const { email, subject, cookie, id } = await joined();
    const second = account(email);
    expect(await signOn(url, second)).toMatchObject(refused("other_account"));
    expect((await owner.get("audit?limit=1")).body.items[0].action).toBe("person.sign_in_refused");

    expect((await browserFor(url, cookie).delete(`people/${id}/identity`)).status).toBe(403);
    expect((await owner.delete(`people/${id}/identity`)).status).toBe(200);
    expect((await me(cookie)).status).toBe(401);
    expect((await me((await signOn(url, second)).cookie)).body.id).toBe(id);
    expect(await signOn(url, subject)).toMatchObject(refused("other_account"));
  });

  test("of two subjects that claim one invitation at once, one gets in", async () => {
    const { email } = await invited();
    const both = await Promise.all([signOn(url, account(email)), signOn(url, account(email))]);
    expect(both.map(({ error }) => error).sort()).toEqual([null, "other_account"]);
  });

  test("another provider, with its own ways, has subjects of its own", async () => {
    const first = await joined();
    const other = await startProvider({ emailInIdToken: true, algorithm: "ES256", clientAuth: "client_secret_post" });
    onTestFinished(other.stop);
    other.register(url);
    reconfigure({ oidc: { ...server.ctx.config.oidc, issuer: other.issuer } });
    other.accounts.set(first.subject, { email: first.email, email_verified: true });
    expect(await signOn(url, first.subject)).toMatchObject(refused("other_account"));
    const { email } = await invited();
    expect((await me((await signOn(url, account(email, {}, other))).cookie)).body.email).toBe(email);
  });
});

describe("the round trip", () => {
  test("it uses PKCE, state and a nonce, and an answer works only for the sign-in that asked", async () => {
    const { subject } = await joined();
    const browser = signOnSteps(url);
    const at = await browser.press();
    expect(Object.fromEntries(at.searchParams)).toMatchObject({
      code_challenge_method: "S256",
      state: expect.any(String),
      nonce: expect.any(String),
    });
    const back = await browser.logIn(at, subject);
    const other = signOnSteps(url);
    expect(await other.comeBack(back)).toMatchObject(refused("interrupted"));
    await other.press();
    expect(await other.comeBack(back)).toMatchObject(refused("interrupted"));
    expect((await browser.comeBack(back)).error).toBeNull();
    expect((await browser.comeBack(back)).error).toBe("interrupted");
  });

  test("an ID token with another nonce is refused", async () => {
    const { subject } = await joined();
    const { press, logIn, comeBack } = signOnSteps(url);
    const at = await press();
    at.searchParams.set("nonce", "another");
    expect(await comeBack(await logIn(at, subject))).toMatchObject(refused("misconfigured"));
  });

  test("`next` cannot lead off this server", async () => {
    const { subject } = await joined();
    for (const next of ["https://elsewhere.invalid/", "//elsewhere.invalid"])
      expect((await signOn(url, subject, next)).location).toBe("/");
  });

  test("behind a proxy that hides the host, it goes by the public address, with secure cookies", async () => {
    const publicUrl = "https://loopwatch.invalid";
    const behind = await startProvider();
    onTestFinished(behind.stop);
    behind.register(publicUrl);
    reconfigure({ publicUrl, oidc: { ...server.ctx.config.oidc, issuer: behind.issuer } });
    const { reply, location } = await signOn(url, account((await invited()).email, {}, behind), "/history");
    expect(location).toBe("/history");
    expect(reply.headers.getSetCookie().find((one) => one.startsWith("loopwatch.session="))).toContain("Secure");
  });

  test("the provider's own refusal is passed on", async () => {
    expect(await signOn(url, "nobody")).toMatchObject(refused("denied"));
  });

  test("a wrong secret or issuer is called a fault of the set-up", async () => {
    const { subject } = await joined();
    const { oidc } = server.ctx.config;
    reconfigure({ oidc: { ...oidc, clientSecret: "wrong" } });
    expect(await signOn(url, subject)).toMatchObject(refused("misconfigured"));
    server.ctx.config.oidc = { ...oidc, issuer: `${provider.issuer}/realms/typo` };
    expect((await signOnSteps(url).press()).search).toBe("?error=misconfigured");
  });

  test.each(["/token", "/jwks", "/me"])("a provider that fails at %s is called down", async (path) => {
    provider.failing.add(path);
    onTestFinished(() => provider.failing.clear());
    expect(await signOn(url, account((await invited()).email))).toMatchObject(refused("provider_down"));
  });

  test("so is one that stops, before or during a sign-in", async () => {
    const stopping = await startProvider();
    stopping.register(url);
    reconfigure({ oidc: { ...server.ctx.config.oidc, issuer: stopping.issuer } });
    const { press, logIn, comeBack } = signOnSteps(url);
    const back = await logIn(await press(), account(OWNER.email, {}, stopping));
    stopping.stop();
    expect(await comeBack(back)).toMatchObject(refused("provider_down"));
    expect((await press()).search).toBe("?error=provider_down");
  });
});

describe("with passwords off", () => {
  async function recoveryLink() {
    const { link } = dropRecoveryLink(server.ctx.config.dataFolder);
    server.setClock(Date.now());
    await server.sweep();
    return link;
  }

  test("no password is taken anywhere, and a phone can still be paired", async () => {
    const [person, { email, link }, recovery] = [
      await addPerson(url, "reviewer"),
      await invited(),
      await recoveryLink(),
    ];
    reconfigure({ passwords: false });
    const [anyone, password] = [callerWith(url, {}), "a long enough password"];
    expect(await signIn(url, person)).toMatchObject(refused("passwords_off"));
    for (const { status, body } of [
      await anyone.post("invitations/accept", { link, name: "Ada", password }),
      await anyone.post("account", { link: recovery, email: OWNER.email, password }),
      await person.browser.post("me/password", { current: person.password, password }),
    ])
      expect([status, body.code]).toEqual([403, "passwords_off"]);

    const { cookie } = await signOn(url, account(email));
    const { code } = (await browserFor(url, cookie).post("devices/pairings", {})).body;
    expect((await me((await signInBy(url, "pairing", { code })).cookie)).body.email).toBe(email);
  });

  test("a recovery link signs an owner in, once, and only while passwords are off", async () => {
    const [link, spare] = [await recoveryLink(), await recoveryLink()];
    const use = (link: string, email = OWNER.email) => signInBy(url, "setup", { link, email });
    expect((await use(link)).cookie).toBe("");
    reconfigure({ passwords: false });
    expect(await use(link, "typo@example.com")).toMatchObject(refused("unknown_email"));
    expect((await me((await use(link)).cookie)).body).toMatchObject({ email: OWNER.email, role: "owner" });
    expect((await owner.get("audit?limit=1")).body.items[0].action).toBe("person.recovered");
    for (const used of [link, spare]) expect(await use(used)).toMatchObject(refused("bad_link"));
  });

  test.each(["the set-up link", "LOOPWATCH_INIT_EMAIL"])("the first owner is made by %s", async (way) => {
    const own = await startProvider();
    onTestFinished(own.stop);
    const unset = Object.fromEntries(Object.keys(INIT).map((name) => [name, ""]));
    const byLink = way === "the set-up link";
    const env = { ...own.env, ...unset, LOOPWATCH_PASSWORDS: "off", LOOPWATCH_INIT_EMAIL: byLink ? "" : OWNER.email };
    const fresh = await serverForTest({ env });
    own.register(fresh.url);
    const subject = account(OWNER.email, {}, own);
    if (byLink) {
      expect(await signOn(fresh.url, subject)).toMatchObject(refused("uninvited"));
      const { cookie } = await signInBy(fresh.url, "setup", {
        link: await createSetupLink(fresh.ctx),
        email: OWNER.email,
      });
      expect((await me(cookie, fresh.url)).body.role).toBe("owner");
    }
    expect((await me((await signOn(fresh.url, subject)).cookie, fresh.url)).body.role).toBe("owner");
  });
});
