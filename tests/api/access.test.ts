import { beforeAll, describe, expect, test, vi } from "vitest";
import * as demo from "@/lib/demo/play";
import { allOperations } from "@/lib/protocol/operations/all";
import { callerFor, signIn } from "../support/api";
import { filesCalled, filled } from "../support/app-files";
import { serverForFile } from "../support/in-process/server";
import { addPerson, addProject, browserFor } from "../support/people";

const { url } = await serverForFile();

// A call that is let through would start the demo's agents, which would outlive this server.
vi.spyOn(demo, "playDemo").mockResolvedValue();

// Each list below is a decision. A new route that fits none of them fails here until someone has made it.

const PUBLIC = [
  "GET /api/health",
  // Checks a token of its own.
  "GET /api/metrics",
  "GET /api/v1/openapi.json",
  "POST /api/v1/account",
  "POST /api/v1/invitations/accept",
];
/** Route files that are no operation: next-auth's own, and the reply to an unknown path. */
const NOT_OPERATIONS = ["/api/auth/{...nextauth}", "/api/{...unknown}"];

/** All that an agent token may do. */
const AGENTS = [
  /^POST \/api\/v1\/(events|requests|attachments)$/,
  /^(GET|DELETE) \/api\/v1\/requests\/\{id\}$/,
  /^GET \/api\/v1\/(runs|runs\/\{id\}(\/limits)?|directives|review)$/,
  /^(GET|POST) \/api\/v1\/host$/,
  /^(POST|DELETE) \/api\/v1\/demo$/,
  /^POST \/v1\/(traces|logs|metrics)$/,
  /^\w+ \/mcp$/,
];
/** All that a viewer may write. */
const OWN_THINGS = /^\/api\/v1\/(me|tokens|devices)(\/|$)/;
/** Only an owner writes these. */
const OWNERS =
  /^\w+ \/api\/v1\/(people|invitations|projects(\/\{project\}(\/tokens|\/settings|\/members\/\{id\})?)?$)|^DELETE \/api\/v1\/runs\/\{id\}$/;

const operations = Object.values(allOperations).map((one) => ({ ...one, name: `${one.method} ${one.path}` }));
const namesFor = (access: string) => operations.filter((one) => one.access.some((a) => a === access));

describe("by rule", () => {
  test("every method of every route file is one operation, and the other way round", async () => {
    const served = [];
    for (const { file, route } of filesCalled(/^route\.[jt]sx?$/)) {
      if (NOT_OPERATIONS.includes(route)) continue;
      const methods = Object.keys(await import(file)).filter((name) => /^[A-Z]+$/.test(name));
      served.push(...methods.map((method) => `${method} ${route}`));
    }
    expect(served.sort()).toEqual(operations.map(({ name }) => name).sort());
  });

  test("only the listed routes are public", () => {
    expect(
      namesFor("anyone")
        .map(({ name }) => name)
        .sort(),
    ).toEqual([...PUBLIC].sort());
  });

  test("an agent token reports, asks and reads its answers, and never decides or lists events or requests", () => {
    expect(
      namesFor("agent")
        .map(({ name }) => name)
        .filter((name) => !AGENTS.some((may) => may.test(name))),
    ).toEqual([]);
  });

  test("a viewer writes only their own things", () => {
    const writes = namesFor("viewer").filter(({ method, path }) => method !== "GET" && !OWN_THINGS.test(path));
    expect(writes.map(({ name }) => name)).toEqual([]);
  });

  test("only an owner changes people and projects, or deletes a run", () => {
    const guarded = operations.filter(
      ({ method, name }) => method !== "GET" && OWNERS.test(name) && !PUBLIC.includes(name),
    );
    expect(new Set(guarded.map(({ access }) => access.join()))).toEqual(new Set(["owner"]));
  });
});

describe("by real calls", () => {
  const HOLDS = {
    nobody: ["anyone"],
    agent: ["anyone", "agent"],
    viewer: ["anyone", "viewer"],
    reviewer: ["anyone", "viewer", "reviewer"],
    owner: ["anyone", "viewer", "reviewer", "owner"],
  };
  const credentials = new Map<string, Record<string, string>[]>();

  beforeAll(async () => {
    credentials.set("nobody", [{}, { authorization: "Bearer not-a-token" }]);
    credentials.set("agent", [{ authorization: `Bearer ${(await addProject(url)).token}` }]);
    for (const role of ["viewer", "reviewer", "owner"]) {
      const { token, cookie } = await addPerson(url, role);
      credentials.set(role, [{ authorization: `Bearer ${token}` }, { cookie, origin: url }]);
    }
  });

  async function answerTo(method: string, route: string, headers: Record<string, string>) {
    const body = method === "GET" ? undefined : "{}";
    const reply = await fetch(url + filled(route), { method, headers, body, redirect: "manual" });
    await reply.body?.cancel();
    return [401, 403].includes(reply.status) || reply.status >= 500 ? reply.status : "let through";
  }

  test.each(operations)("$name lets through $access and nobody else", async ({ method, path, access }) => {
    for (const [who, holds] of Object.entries(HOLDS)) {
      const expected = access.some((needed) => holds.includes(needed)) ? "let through" : who === "nobody" ? 401 : 403;
      for (const headers of credentials.get(who) ?? [])
        expect(await answerTo(method, path, headers), who).toBe(expected);
    }
  });

  test("no write takes a cookie from another origin, or from none", async () => {
    const cookie = credentials.get("owner")?.[1]?.cookie ?? "";
    const elsewhere: Record<string, string>[] = [
      {},
      { origin: "https://elsewhere.example" },
      { origin: "null" },
      { origin: "http://127.0.0.1:1" },
      { origin: url, "sec-fetch-site": "same-site" },
    ];
    for (const { method, path, name } of operations) {
      if (method === "GET" || PUBLIC.includes(name)) continue;
      for (const from of elsewhere) expect(await answerTo(method, path, { cookie, ...from }), name).toBe(403);
    }
  });

  test("an agent token finds nothing of another project", async () => {
    const [ours, theirs] = [await addProject(url), await addProject(url)];
    const { id, runId } = await theirs.ask("same-key");
    await theirs.direct("same-key", { kind: "steer", text: "Theirs" });
    expect((await ours.agent.get(`runs/${runId}`)).status).toBe(404);
    expect((await ours.agent.get(`requests/${id}`)).status).toBe(404);
    expect((await ours.agent.delete(`requests/${id}`)).status).toBe(404);
    expect((await ours.agent.get(`runs?project=${theirs.project}`)).body.items).toEqual([]);
    expect((await ours.agent.get("directives?run=same-key")).body.items).toEqual([]);
  });

  test("a token beside a cookie is judged as the token", async () => {
    const { cookie } = await signIn(url);
    expect((await browserFor(url, cookie).call("GET", "people", undefined, credentials.get("agent")?.[0])).status).toBe(
      403,
    );
    expect((await callerFor(url, "wrong").call("GET", "people", undefined, { cookie })).status).toBe(401);
  });
});
