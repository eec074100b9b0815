import { spawn } from "node:child_process";
import AxeBuilder from "@axe-core/playwright";
import {
  type Browser,
  type BrowserContextOptions,
  chromium,
  type Page,
  expect as playwrightExpect,
} from "@playwright/test";
import { apiOf, signIn } from "./api";
import { pressAgainWhenGuarded } from "./press-again";
import { CLI, end, PATIENCE_MS, until } from "./process";
import { chromiumPath } from "./programs";
import { AGENT_TOKEN, OWNER, type TestServer } from "./server";

/** Playwright's assertions, which wait for the screen to get there. */
export const see = playwrightExpect.configure({ timeout: PATIENCE_MS });

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true };
export const DESKTOP = { viewport: { width: 1360, height: 900 } };

/** `box.test` stands for a server's name on a LAN: plain HTTP, and not a secure context. */
export const launchBrowser = () =>
  chromium.launch({
    executablePath: chromiumPath() ?? undefined,
    // With no graphics card, Chromium would imitate one on the CPU.
    args: [
      "--host-resolver-rules=MAP box.test 127.0.0.1",
      "--no-proxy-server",
      "--disable-gpu",
      "--disable-gpu-rasterization",
    ],
  });

/** A page with its own cookies. `errors` gathers what its console complains of. */
export async function openPage(browser: Browser, url: string, options: BrowserContextOptions = PHONE) {
  const page = await (await browser.newContext({ baseURL: url, ...options })).newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  pressAgainWhenGuarded(page);
  const errors: string[] = [];
  page.on(
    "console",
    (message) => message.type() === "error" && errors.push(`${message.text()} ${message.location().url}`),
  );
  page.on("pageerror", (error) => errors.push(error.message));
  return { page, errors };
}

export async function openSignedIn(browser: Browser, url: string, options: BrowserContextOptions = PHONE, who = OWNER) {
  const opened = await openPage(browser, url, options);
  const [name = "", value = ""] = (await signIn(url, who)).cookie.split("=");
  await opened.page.context().addCookies([{ name, value, url }]);
  return opened;
}

export async function fillAccount(page: Page, button: string, { email, password } = OWNER) {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: button }).click();
}

export const sidewaysScroll = (page: Page) =>
  page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);

/** `only` names some of axe's rules. Describing every node that passes would take much of its time. */
export async function axeViolations(page: Page, only?: string[]): Promise<string[]> {
  // A button is faded while it settles, and axe would measure it halfway back.
  await page.evaluate(() => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("button { opacity: 1 !important; transition: none !important }");
    document.adoptedStyleSheets = [sheet];
  });
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
  const { violations } = await (only ? axe.withRules(only) : axe).analyze();
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`);
}

/** Runs `loopwatch demo` until its agents wait or are stuck, and gives the path of each kind of screen. */
export async function startDemo(server: TestServer) {
  const env: Record<string, string | undefined> = {
    ...server.env,
    LOOPWATCH_URL: server.url,
    LOOPWATCH_TOKEN: AGENT_TOKEN,
  };
  const child = spawn(process.execPath, [CLI, "demo"], { env: env as NodeJS.ProcessEnv, stdio: "ignore" });
  const stop = () => end(child, "SIGKILL");
  const { owner } = apiOf(server.url);
  const pathOf = async (list: string) => {
    const { url } = await until(async () => (await owner.get(list)).body.items?.[0], list);
    return new URL(url).pathname;
  };
  try {
    const paths = {
      now: "/",
      command: await pathOf("requests?run=checkout-fix"),
      request: await pathOf("requests?run=remember-me"),
      question: await pathOf("requests?run=rate-limit"),
      run: await pathOf("runs?state=stuck"),
      finished: await pathOf("runs?state=finished"),
      paused: await pathOf("runs?state=paused"),
      review: await pathOf("runs?key=percent-coupons"),
      changes: `${await pathOf("runs?key=vat-in-totals")}?tab=changes`,
      history: "/history",
      settings: "/settings",
    };
    return { paths, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
