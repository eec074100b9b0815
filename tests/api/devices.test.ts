import { expect, test } from "vitest";
import { signIn, signInBy, uniqueKey } from "../support/api";
import { serverForFile, serverForTest } from "../support/in-process/server";
import { addPerson, browserFor, linkOf, openStream } from "../support/people";

const server = await serverForFile();
const { api, url } = server;
const IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148 Safari/604.1";

const pair = (fields, at = url, address = uniqueKey()) =>
  signInBy(at, "pairing", fields, { "user-agent": IPHONE, "x-forwarded-for": address });

async function offer(browser) {
  const { body } = await browser.post("devices/pairings");
  return { link: linkOf(body.url), code: body.code, url: body.url };
}

test("of many that race for a link, one is signed in", async () => {
  const person = await addPerson(url, "viewer");
  const { link } = await offer(person.browser);
  const winners = (await Promise.all([1, 2, 3, 4, 5].map(() => pair({ link })))).filter(({ cookie }) => cookie);
  expect(winners).toHaveLength(1);
  expect((await browserFor(url, winners[0].cookie).get("me")).body).toMatchObject({ id: person.id, role: "viewer" });
  const { items } = (await api.owner.get("audit?action=device.paired")).body;
  expect(items.filter(({ actor }) => actor === `person:${person.id}`)).toMatchObject([
    { summary: "The viewer paired a device, Safari on iPhone." },
  ]);
});

test("the code works once, also after the link, however it is typed", async () => {
  const { link, code } = await offer((await addPerson(url, "viewer")).browser);
  await pair({ link });
  for (const fields of [{}, { code: "" }, { code: "\0" }, { link: code }, { code: link }])
    expect((await pair(fields)).error).toBe("CredentialsSignin");
  const typed = ` ${code.toLowerCase().replace("-", " ").replaceAll("0", "o").replaceAll("1", "l")} `;
  expect((await pair({ code: typed })).cookie).not.toBe("");
  expect((await pair({ code })).error).toBe("CredentialsSignin");
});

test.each([
  ["a newer pairing", (person) => offer(person.browser)],
  [
    "a new password",
    ({ browser, password }) => browser.post("me/password", { current: password, password: "another one" }),
  ],
  ["signing out", async ({ caller }) => caller.delete(`devices/${(await caller.get("devices")).body.items[0].id}`)],
  ["the person's removal", ({ id }) => api.owner.delete(`people/${id}`)],
  ["time", () => server.pass(10 * 60_000)],
])("%s voids the link and the code", async (_name, happen) => {
  const person = await addPerson(url, "viewer");
  const { link, code } = await offer(person.browser);
  await happen(person);
  expect([(await pair({ link })).error, (await pair({ code })).error]).toEqual([
    "CredentialsSignin",
    "CredentialsSignin",
  ]);
});

test("a token cannot turn itself into a sign-in", async () => {
  expect((await api.owner.post("devices/pairings")).body).toMatchObject({ status: 409, code: "needs_browser" });
});

test("wrong codes are throttled by address and in all, while links and passwords go on working", async () => {
  const server = await serverForTest({ env: { LOOPWATCH_PUBLIC_URL: "https://loopwatch.example.com" } });
  const made = await offer(browserFor(server.url, (await signIn(server.url)).cookie));
  expect(made.url).toBe(`https://loopwatch.example.com/pair/${made.link}`);
  const wrong = async (times, address?) => {
    const tries = await Promise.all(
      Array.from({ length: times }, () => pair({ code: "UUUU-UUUU" }, server.url, address)),
    );
    return tries.filter(({ error }) => error === "CredentialsSignin").length;
  };
  expect(await wrong(12, "one")).toBe(8);
  expect((await pair({ code: made.code }, server.url, "one")).error).toBe("throttled");
  expect(await wrong(95)).toBe(92);
  expect((await pair({ code: made.code }, server.url)).error).toBe("throttled");
  expect((await pair({ link: made.link }, server.url, "one")).cookie).not.toBe("");
  expect((await signIn(server.url)).cookie).not.toBe("");
});

test("a person sees and signs out their own devices, an owner anyone's, and an open stream ends", async () => {
  const [person, other] = [await addPerson(url, "viewer"), await addPerson(url, "reviewer")];
  const { cookie } = await pair({ code: (await offer(person.browser)).code });
  const { items } = (await person.browser.get("devices")).body;
  expect(items).toMatchObject([{ name: "Safari on iPhone", current: false }, { current: true }]);
  const stream = await openStream(url, { cookie });

  expect((await other.browser.delete(`devices/${items[0].id}`)).status).toBe(404);
  expect((await person.browser.delete("devices/nothing")).status).toBe(404);
  expect((await person.browser.delete(`devices/${items[0].id}`)).status).toBe(200);
  await stream.ended;
  expect((await browserFor(url, cookie).get("me")).status).toBe(401);

  expect((await api.owner.delete(`devices/${items[1].id}`)).status).toBe(200);
  expect((await person.caller.get("devices")).body.items).toEqual([]);
});

test("a browser that is signed in stays one device when it pairs or signs in again", async () => {
  const person = await addPerson(url, "viewer");
  const phone = await pair({ link: (await offer(person.browser)).link });
  const ids = async () => (await person.browser.get("devices")).body.items.map(({ id }) => id);
  const before = await ids();
  const paired = await signInBy(url, "pairing", { link: (await offer(person.browser)).link }, { cookie: phone.cookie });
  const again = await signIn(url, person, { cookie: paired.cookie });
  expect((await browserFor(url, again.cookie).get("me")).body.id).toBe(person.id);
  expect([before.length, await ids()]).toEqual([2, before]);

  const other = await addPerson(url, "viewer");
  expect((await signIn(url, { ...other, password: "wrong" }, { cookie: again.cookie })).error).toBe(
    "CredentialsSignin",
  );
  expect(await ids()).toEqual(before);
  await signIn(url, other, { cookie: again.cookie });
  expect(await ids()).toHaveLength(1);
});
