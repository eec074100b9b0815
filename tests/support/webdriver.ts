// Playwright drives only its own builds of WebKit and Firefox. This drives the system's, over W3C WebDriver.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort, hasEnded, isolatedEnv, PATIENCE_MS, removeFolder, tempFolder, until } from "./process";
import { available, onPath } from "./programs";

const SCREENSHOTS = process.env.LOOPWATCH_TEST_SCREENSHOTS;
const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
const ENTER = "\uE007";
/** The page is still loading or changing, so the step is tried again. */
const PASSING = /^(no such element|stale element reference|element not interactable|element click intercepted)/;

/** Debian keeps it off the PATH, in the folder of the machine's architecture. */
const miniBrowser = () =>
  fs
    .readdirSync("/usr/lib")
    .flatMap((folder) => ["4.1", "4.0"].map((version) => `/usr/lib/${folder}/webkit2gtk-${version}/MiniBrowser`))
    .find((file) => fs.existsSync(file));

const ENGINES = {
  webkit: {
    isInstalled: () => onPath("WebKitWebDriver") && onPath("xvfb-run") && miniBrowser(),
    howToGet: "Get it with `apt-get install webkit2gtk-driver xvfb xauth`.",
    command: ["xvfb-run", "-a", "WebKitWebDriver"],
    capabilities: () => ({ "webkitgtk:browserOptions": { binary: miniBrowser(), args: ["--automation"] } }),
  },
  firefox: {
    isInstalled: () => onPath("geckodriver"),
    howToGet: "Install Firefox, and get its driver with `micromamba install -c conda-forge geckodriver`.",
    command: ["geckodriver"],
    capabilities: () => ({ "moz:firefoxOptions": { args: ["-headless"] } }),
  },
};

const engineName = process.env.LOOPWATCH_TEST_ENGINE ?? "webkit";
if (!(engineName in ENGINES)) throw new Error(`LOOPWATCH_TEST_ENGINE must be webkit or firefox, not ${engineName}.`);
const engine = ENGINES[engineName as keyof typeof ENGINES];

export const hasEngine = () => available(engine.isInstalled(), engineName, engine.howToGet);

async function startDriver() {
  const [home, port] = [tempFolder(engineName), await freePort()];
  const [program = "", ...args] = engine.command;
  const env: Record<string, string> = { ...isolatedEnv(home), TMPDIR: home };
  // With no graphics card, WebKit imitates one on the CPU. Only its screenshots need that: they hang without it.
  if (!SCREENSHOTS) env.WEBKIT_DISABLE_COMPOSITING_MODE = "1";
  // In a group of its own, so that the display and the browser end with it.
  const child = spawn(program, [...args, `--port=${port}`], {
    env: env as NodeJS.ProcessEnv,
    stdio: "ignore",
    detached: true,
  });
  async function call(method: string, route: string, body?: object) {
    const reply = await fetch(`http://127.0.0.1:${port}${route}`, {
      method,
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE_MS),
    }).catch((cause) => {
      throw new Error(`The driver of ${engineName} did not answer ${method} ${route}.`, { cause });
    });
    const { value } = await reply.json();
    if (!reply.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }
  async function stop() {
    if (child.pid && !hasEnded(child)) {
      process.kill(-child.pid, "SIGTERM");
      await once(child, "exit");
    }
    removeFolder(home);
  }
  await until(() => hasEnded(child) || call("GET", "/status").catch(() => null), `${program} to start`);
  if (hasEnded(child)) throw new Error(`${engine.command.join(" ")} ended with ${child.exitCode}.`);
  return { call, stop };
}

/** A window as narrow as the browser allows. Elements are named by XPath, and waited for. */
export async function openWindow() {
  const driver = await startDriver();
  const { sessionId } = await driver
    .call("POST", "/session", { capabilities: { alwaysMatch: engine.capabilities() } })
    .catch(async (error) => {
      await driver.stop();
      throw error;
    });
  const session = `/session/${sessionId}`;
  const post = (route: string, body = {}) => driver.call("POST", session + route, body);
  const withElement = (xpath: string, act: (element: string) => Promise<unknown>) =>
    until(async () => {
      try {
        await act(`/element/${(await post("/element", { using: "xpath", value: xpath }))[ELEMENT]}`);
        return true;
      } catch (error) {
        if (PASSING.test((error as Error).message)) return false;
        throw error;
      }
    }, xpath);
  await post("/window/rect", { width: 450, height: 900 });
  return {
    goto: (url: string) => post("/url", { url }),
    see: (xpath: string) => withElement(xpath, async () => {}),
    click: (xpath: string) => withElement(xpath, (element) => post(`${element}/click`)),
    type: (xpath: string, text: string) =>
      withElement(xpath, (element) => post(`${element}/value`, { text: text.replaceAll("\n", ENTER) })),
    /** The value of an expression in the page, once it has settled if it is a promise. */
    evaluate: (expression: string) => post("/execute/sync", { script: `return ${expression}`, args: [] }),
    /** Saves a picture, if LOOPWATCH_TEST_SCREENSHOTS names a folder. */
    async screenshot(name: string) {
      if (!SCREENSHOTS) return;
      fs.mkdirSync(SCREENSHOTS, { recursive: true });
      // WebKit's picture lags behind the page, and buttons fade in.
      await sleep(1500);
      const png = await driver.call("GET", `${session}/screenshot`);
      fs.writeFileSync(path.join(SCREENSHOTS, `${engineName}-${name}.png`), png, "base64");
    },
    close: () => driver.call("DELETE", session).finally(driver.stop),
  };
}
