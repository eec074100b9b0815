import { afterEach, beforeEach, expect, test, vi } from "vitest";

const PATH = "/api/v1/runs/1/directives";
const steer = (text) => ({ kind: "steer", text });
let api;

/** Makes a call whose reply is lost, or has this status, and gives the key that it was sent with. */
async function keyOf(status, ...call) {
  const fetch = vi.fn(async () =>
    status === "lost" ? Promise.reject(new TypeError()) : Response.json({}, { status }),
  );
  vi.stubGlobal("fetch", fetch);
  await api.callApi(...call);
  return fetch.mock.calls[0][1].headers["idempotency-key"];
}

async function loadPage() {
  vi.resetModules();
  api = await import("./call-api");
}

beforeEach(async () => {
  const items = {};
  Object.setPrototypeOf(items, {
    getItem: (name) => items[name] ?? null,
    setItem: (name, value) => Object.assign(items, { [name]: value }),
    removeItem: (name) => delete items[name],
  });
  vi.stubGlobal("localStorage", items);
  vi.stubGlobal("location", { origin: "http://box.test" });
  await loadPage();
});
afterEach(() => vi.unstubAllGlobals().useRealTimers());

test("a write keeps its key until it succeeds, through other writes, refusals and a reload", async () => {
  const key = await keyOf("lost", "POST", PATH, steer("hunter2"));
  expect(JSON.stringify(localStorage)).not.toContain("hunter2");
  await keyOf(201, "POST", PATH, { kind: "pause" });
  expect(await keyOf(503, "POST", PATH, steer("hunter2"))).toBe(key);
  await loadPage();
  expect(await keyOf(201, "POST", PATH, steer("hunter2"))).toBe(key);
  expect(await keyOf(201, "POST", PATH, steer("hunter2"))).not.toBe(key);
});

test("Pause, Resume and Pause are three writes, though no reply comes", async () => {
  const keys = new Set();
  for (const kind of ["pause", "resume", "pause"]) keys.add(await keyOf("lost", "POST", PATH, { kind }));
  expect(keys.size).toBe(3);
});

test("a second Pause is a new write, since another tab or person may have resumed the run", async () => {
  const pause = () => keyOf("lost", "POST", PATH, { kind: "pause" }, api.STATE_CALL);
  expect(await pause()).not.toBe(await pause());
});

test("a button's tap is a repeat only for a minute", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const stop = () => keyOf("lost", "POST", PATH, { kind: "stop" }, api.BUTTON_CALL);
  const key = await stop();
  expect(await stop()).toBe(key);
  vi.advanceTimersByTime(61_000);
  expect(await stop()).not.toBe(key);
});

test("a token that is made again after one was revoked is a new write", async () => {
  const make = () => keyOf("lost", "POST", "/api/v1/projects/shop/tokens", { name: "laptop" });
  const key = await make();
  await loadPage();
  await keyOf(200, "DELETE", "/api/v1/tokens/1");
  expect(await make()).not.toBe(key);
});
