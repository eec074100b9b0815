import { once } from "node:events";
import http from "node:http";
import { afterAll, afterEach, expect, onTestFinished, test } from "vitest";
import { uniqueKey } from "../support/api";
import { axeViolations, fillAccount, launchBrowser, openPage, PHONE, see } from "../support/browser";
import { OWNER } from "../support/server";
import { api, shared, startOwnServer } from "../support/shared";

const browser = await launchBrowser();
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
afterAll(() => browser.close());

/** Hides the host name and holds each reply until it ends, so that no server-sent event gets through. */
async function startBufferingProxy(target: string): Promise<string> {
  const proxy = http.createServer((request, response) => {
    const options = { method: request.method, headers: { ...request.headers, host: new URL(target).host } };
    const upstream = http.request(target + request.url, options, async (reply) => {
      const chunks = await reply.toArray().catch(() => []);
      response.writeHead(reply.statusCode ?? 502, reply.headers).end(Buffer.concat(chunks));
    });
    upstream.on("error", () => response.destroy());
    response.on("close", () => upstream.destroy());
    request.pipe(upstream);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  return `http://box.test:${(proxy.address() as { port: number }).port}`;
}

test("a first start leads from the printed link to an owner, a token and the demo", async () => {
  const server = await startOwnServer({ init: false });
  onTestFinished(() => server.dispose());
  const link = /\/setup\/\S+/.exec(server.output())?.[0] ?? "";
  const { page, errors } = await openPage(browser, server.url);
  await page.goto("/");
  await see(page.getByRole("heading")).toHaveText("Set up the owner first");
  await page.goto(link);
  expect(await axeViolations(page)).toEqual([]);
  await fillAccount(page, "Create account");

  await page.getByRole("button", { name: "Make an agent token" }).click();
  await see(page.getByText(`LOOPWATCH_URL=${server.url}`)).toBeVisible();
  expect(await axeViolations(page)).toEqual([]);
  await page.getByRole("button", { name: "Play the demo" }).click();
  await see(page.getByRole("heading", { level: 1 })).toHaveText(/[3-9]\swaiting/);
  await page.getByRole("button", { name: "Remove demo" }).click();
  await see(page.getByRole("heading", { level: 1 })).toHaveText("No agent has reported yet");

  await page.goto(link);
  await see(page.getByRole("heading")).toHaveText("This link no longer works");
  expect(errors).toEqual([]);
});

test("signing in under another host name returns to the page that was asked for, and signing out ends it", async () => {
  const base = shared.url.replace("127.0.0.1", "box.test");
  const { page } = await openPage(browser, base);
  await page.goto("/settings");
  await fillAccount(page, "Sign in", { ...OWNER, password: "not the password" });
  await see(page.getByText("That email and password do not match.")).toBeVisible();
  expect(await axeViolations(page)).toEqual([]);
  await fillAccount(page, "Sign in");
  await see(page).toHaveURL(`${base}/settings`);
  await page.getByRole("button", { name: "Sign out" }).click();
  await see(page).toHaveURL(`${base}/sign-in`);
  await page.goto("/history");
  await see(page).toHaveURL(/sign-in\?next=/);
});

test("without scripts, the sign-in form keeps the password out of the address", async () => {
  const { page } = await openPage(browser, shared.url, { ...PHONE, javaScriptEnabled: false });
  await page.goto("/sign-in");
  await page.getByLabel("Email").fill(OWNER.email);
  await page.getByLabel("Password").fill(OWNER.password);
  await page.keyboard.press("Enter");
  await see(page.locator("form", { has: page.getByLabel("Password") })).toHaveAttribute("method", "post");
  expect(page.url()).toBe(`${shared.url}/sign-in`);
});

test("behind a buffering proxy, a request arrives by polling and can be approved", async () => {
  const { page } = await openPage(browser, await startBufferingProxy(shared.url));
  await page.goto("/");
  await fillAccount(page, "Sign in");
  await see(page.getByText("Live", { exact: true })).toBeVisible();
  const title = uniqueKey("Through the proxy");
  const { id } = await api.ask(uniqueKey(), { title });
  await page.getByRole("article", { name: title }).getByRole("button", { name: "Approve" }).tap();
  await see(page.getByRole("article", { name: title })).toContainText("Not delivered yet");
  expect((await api.request(id)).decision.outcome).toBe("approved");
});
