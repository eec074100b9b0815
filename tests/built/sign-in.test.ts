import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { callerWith, signIn } from "../support/api";
import { browserFor, linkOf, openStream } from "../support/people";
import { CLI } from "../support/process";
import { OWNER } from "../support/server";
import { api, startOwnServer } from "../support/shared";

const { url } = api;
const from = (address: string) => ({ "x-forwarded-for": address });

test("the cookie is out of scripts' reach, and secure over HTTPS", async () => {
  const cookieOf = async (headers = {}) =>
    (await signIn(url, OWNER, headers)).reply.headers
      .getSetCookie()
      .find((one) => one.startsWith("loopwatch.session="));
  expect(await cookieOf()).toMatch(/HttpOnly; SameSite=Lax$/);
  expect(await cookieOf({ "x-forwarded-proto": "https" })).toContain("Secure");
});

test("signing out ends the session itself, with its stream, and no other", async () => {
  const [{ cookie }, other] = [await signIn(url), await signIn(url)];
  const stream = await openStream(url, { cookie });
  const csrf = await callerWith(url, {}).get("/api/auth/csrf");
  await fetch(`${url}/api/auth/signout`, {
    method: "POST",
    headers: { cookie: [cookie, ...csrf.headers.getSetCookie().map((one) => one.split(";")[0])].join("; ") },
    body: new URLSearchParams({ csrfToken: csrf.body.csrfToken, json: "true" }),
  });
  await stream.ended;
  expect((await browserFor(url, cookie).get("me")).status).toBe(401);
  expect((await browserFor(url, other.cookie).get("me")).status).toBe(200);
});

test("the set-up link and a recovery link each work once, and recovery lifts a lockout", async () => {
  const server = await startOwnServer({ init: false });
  onTestFinished(server.dispose);
  const redeem = (link: string | undefined, account: object) =>
    callerWith(server.url, {}).post("account", { link, ...account });
  const setup = /\/setup\/(\S+)/.exec(server.output())?.[1];
  const both = await Promise.all([redeem(setup, OWNER), redeem(setup, OWNER)]);
  expect(both.map(({ status }) => status).sort()).toEqual([200, 403]);
  const { cookie } = await signIn(server.url);

  // Changing address with every guess gets no further than the account's own allowance.
  await Promise.all(
    Array.from({ length: 30 }, (_, n) => signIn(server.url, { ...OWNER, password: "wrong" }, from(`192.0.2.${n}`))),
  );
  expect((await signIn(server.url)).error).toBe("throttled");

  const recover = async () => {
    const env = server.env as NodeJS.ProcessEnv;
    const { stdout } = await promisify(execFile)(process.execPath, [CLI, "recover", "--port", `${server.port}`], {
      env,
    });
    expect(stdout).toContain(`${server.url}/setup/`);
    return linkOf(stdout.trim());
  };
  const [spare, link] = [await recover(), await recover()];
  const renewed = { ...OWNER, password: "a new password" };
  expect((await redeem(link, { ...renewed, email: "typo@example.com" })).body.code).toBe("unknown_email");
  expect((await redeem(link, renewed)).status).toBe(200);
  for (const used of [link, spare]) expect((await redeem(used, OWNER)).body.code).toBe("bad_link");

  expect((await browserFor(server.url, cookie).get("me")).status).toBe(401);
  expect((await signIn(server.url)).error).toBe("CredentialsSignin");
  const browser = browserFor(server.url, (await signIn(server.url, renewed)).cookie);
  expect((await browser.get("audit")).body.items[0].action).toBe("person.recovered");
});
