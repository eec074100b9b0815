import path from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { removeFolder, tempFolder } from "@/tests/support/process";
import { servedAt, standInTailscale, TAILNET_NAME } from "@/tests/support/tailscale";
import { freePort } from "./serve-config";
import { Tailscale } from "./tailscale";
import { serveThroughTailscale, stopServingThroughTailscale } from "./through-tailscale";

const TARGET = "http://127.0.0.1:4848";
const OTHER = "http://127.0.0.1:3000";
const FUNNEL = { AllowFunnel: { [`${TAILNET_NAME}:443`]: true } };

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

function machine(state: object) {
  const folder = tempFolder("tailscale app");
  onTestFinished(() => removeFolder(folder));
  vi.stubEnv("PATH", folder);
  vi.spyOn(process.stderr, "write").mockReturnValue(true);
  const save = vi.fn(async () => {});
  const serve = (saved = null) =>
    serveThroughTailscale({ localUrl: TARGET, fixedUrl: null, saved, people: [] }, true, save);
  return { ...standInTailscale(folder, state), save, serve };
}

test.each([
  [{ status: { BackendState: "Stopped" } }, "switched off"],
  [{ status: { BackendState: "NeedsLogin", Self: { DNSName: "" }, CertDomains: null } }, "signed out"],
  [{ status: { BackendState: "NeedsMachineAuth" } }, "waits for approval"],
  [
    { status: { BackendState: "Running", Self: { DNSName: `${TAILNET_NAME}.` }, CertDomains: null } },
    "certificates off",
  ],
  [{ daemonError: "failed to connect to local tailscaled; it doesn't appear to be running" }, "is not running"],
  [{ daemonError: "failed to connect to local Tailscale service; is Tailscale running?" }, "is not running"],
  [{ writeError: "sending serve config: Access denied: serve config denied" }, "sudo tailscale set --operator=$USER"],
  [{ writeError: "flag provided but not defined: -bg" }, "too old"],
  [{ writeError: "something new" }, "failed: something new"],
  [{ config: "No serve config" }, "`tailscale serve status --json` failed"],
])("%j saves nothing, and says: %s", async (state, advice) => {
  const { serve, save } = machine(state);
  await expect(serve()).rejects.toThrow(advice);
  expect(save).not.toHaveBeenCalled();
});

test.each([
  [{}, 443],
  [servedAt(443, OTHER), 8443],
  [{ TCP: { 443: {}, 8443: {} } }, 8444],
  [{ Foreground: { a1b2: servedAt(443, OTHER) } }, 8443],
  [FUNNEL, 8443],
])("the free port of %j is %i", (config, port) => {
  expect(freePort(config)).toBe(port);
});

test("an entry that was there is used, and is not recorded as one to remove", async () => {
  const { serve, save } = machine({ config: servedAt(443, "http://localhost:4848") });
  await serve();
  expect(save).toHaveBeenCalledWith({ url: `https://${TAILNET_NAME}`, fromTailscale: true, added: null });
});

test("a Funnel to the server is neither used nor changed", async () => {
  const before = { ...servedAt(443, TARGET), ...FUNNEL };
  const { serve, config } = machine({ config: before });
  expect(await serve()).toBe(`https://${TAILNET_NAME}:8443`);
  expect(config()).toMatchObject(before);
});

test("a server that has moved to another port keeps its address", async () => {
  const { serve, config } = machine({ config: servedAt(443, OTHER) });
  await serve({ url: `https://${TAILNET_NAME}`, fromTailscale: true, added: { port: 443, target: OTHER } });
  expect(config()).toEqual(servedAt(443, TARGET));
});

test("if the address cannot be saved, nothing stays served", async () => {
  const { serve, save, config } = machine({ config: null });
  save.mockRejectedValue(new Error("No server"));
  await expect(serve()).rejects.toThrow("No server");
  expect(config()).toEqual({ TCP: {}, Web: {} });
});

test("undoing leaves a port that someone has given to another program", () => {
  const { config } = machine({ config: servedAt(443, OTHER) });
  stopServingThroughTailscale({ port: 443, target: TARGET });
  expect(config()).toEqual(servedAt(443, OTHER));
});

test("the command inside the app is found when it is not on the PATH", () => {
  const { program } = machine({});
  vi.stubEnv("PATH", path.join(program, "..", "nothing"));
  expect(Tailscale.find(`${program}-missing`)).toBeNull();
  expect(Tailscale.find(program)?.httpsName()).toBe(TAILNET_NAME);
});
