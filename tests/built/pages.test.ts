import fs from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { callerWith, signInBy, uniqueKey } from "../support/api";
import { filesCalled, filled } from "../support/app-files";
import { addPerson, addProject, linkOf } from "../support/people";
import { addRestrictedProject } from "../support/restricted";
import { shared } from "../support/shared";

const { url } = shared;
const PUBLIC_PAGES = ["/sign-in", "/setup/{link}", "/invite/{link}", "/pair/{link}"];

const pages = filesCalled(/^page\.[jt]sx?$/).filter(({ route }) => !PUBLIC_PAGES.includes(route));

test.each(pages)(
  "the page $route sends a signed-out visitor to sign in, and shows nothing",
  async ({ file, route }) => {
    const secret = uniqueKey("secret");
    const project = await addProject(url);
    const { id, runId } = await project.ask(secret, { title: secret });
    const address = filled(route.replace("/runs/{id}", `/runs/${runId}`).replace("/requests/{id}", `/requests/${id}`));
    for (const headers of [{}, { authorization: `Bearer ${project.token}` }] as Record<string, string>[]) {
      const reply = await callerWith(url, headers).get(address);
      expect(reply.headers.get("location")).toMatch(/^\/sign-in/);
      for (const hidden of [secret, project.project, "@example.com"]) expect(reply.text).not.toContain(hidden);
    }
    // The layout's own check would pass the above, but a navigation within the app does not run it again.
    expect(fs.readFileSync(file, "utf8")).toMatch(/await requirePerson\(/);
  },
);

test("no page shows an outsider anything of a restricted project, and a member's pages follow their role there", async () => {
  const hidden = await addRestrictedProject(url);
  onTestFinished(async () => void (await hidden.owner.delete(`projects/${hidden.project}`)));
  const { ids, project, secret, traces } = hidden;
  const outsider = await addPerson(url, "reviewer");
  const [raised, lowered] = [
    await hidden.addMember("viewer", "reviewer"),
    await hidden.addMember("reviewer", "viewer"),
  ];
  for (const { route } of pages) {
    const address = route.replace(/(\w+)\/\{\w+\}/g, (_, noun) => {
      if (!ids[noun]) throw new Error(`Add one of the ${noun} to the restricted project.`);
      return `${noun}/${ids[noun]}`;
    });
    const { status, text } = await outsider.browser.get(address);
    // A page repeats its own address.
    expect(text.replaceAll(address === route ? "\0" : (address.split("/").at(-1) ?? ""), ""), route).not.toMatch(
      traces,
    );
    if (address !== route) expect(status, route).toBe(404);
    const filtered = await outsider.browser.get(`${address}?project=${project}&request=${ids.requests}`);
    expect(filtered.text, route).not.toContain(secret);
    expect((await lowered.browser.get(address)).status, route).toBeLessThan(500);
  }
  for (const address of [
    "/",
    "/history",
    "/history/audit",
    `/runs/${ids.runs}`,
    "/settings/rules",
    "/settings/schedules",
  ]) {
    expect((await lowered.browser.get(address)).text, address).toContain(secret);
  }
  for (const [address, control] of [
    [`/requests/${ids.requests}`, "/settings/rules/new?request="],
    [`/runs/${ids.runs}?tab=activity`, ">Undo<"],
    [`/settings/rules/new?request=${ids.requests}`, "In project"],
  ]) {
    expect((await raised.browser.get(address)).text, address).toContain(control);
    expect((await lowered.browser.get(address)).text, address).not.toContain(control);
  }
});

test("a page runs only its own scripts, and nothing can be framed", async () => {
  const { browser } = await addPerson(url, "viewer");
  const [page, again, api] = [await browser.get("/settings"), await browser.get("/settings"), await browser.get("me")];
  const policy = page.headers.get("content-security-policy") ?? "";
  const nonce = /'nonce-([^']+)'/.exec(policy)?.[1];
  expect(policy).not.toMatch(/unsafe-|\*/);
  expect(again.headers.get("content-security-policy")).not.toContain(nonce);
  expect(new Set(page.text.match(/<script[^>]*>/g)?.map((tag) => tag.includes(`nonce="${nonce}"`)))).toEqual(
    new Set([true]),
  );
  for (const { headers } of [page, api]) {
    expect(headers.get("content-security-policy")).toContain("frame-ancestors 'none'");
    expect(headers.get("x-frame-options")).toBe("DENY");
    expect(headers.get("cache-control")).toContain("no-store");
  }
});

test("a pairing link survives previews, and its page says when it has been used", async () => {
  const { browser } = await addPerson(url, "viewer");
  const link = linkOf((await browser.post("devices/pairings")).body.url);
  for (const method of ["HEAD", "GET", "GET"]) {
    const preview = await callerWith(url, {}).call(method, `/pair/${link}`);
    expect([preview.status, preview.headers.getSetCookie()]).toEqual([200, []]);
  }
  expect((await signInBy(url, "pairing", { link })).cookie).not.toBe("");
  expect((await callerWith(url, {}).get(`/pair/${link}`)).text).toContain("This link no longer works");
});
