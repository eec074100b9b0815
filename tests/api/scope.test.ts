// Every route, called about a restricted project by each kind of caller. A new route fails here until the tables below
// say how to call it, or that it concerns no project.
import { expect, test } from "vitest";
import { allOperations } from "@/lib/protocol/operations/all";
import { apiOf } from "../support/api";
import { serverForFile } from "../support/in-process/server";
import { addPerson } from "../support/people";
import { addRestrictedProject } from "../support/restricted";

const server = await serverForFile();
const { url } = server;
const hidden = await addRestrictedProject(url);
const { project, secret, owner, traces } = hidden;
server.setClock(Date.parse((await owner.get("schedules")).body.items[0].dueAt) - 5000);
await server.sweepFor(25_000);
const [lapse] = (await owner.get("lapses")).body.items;

const outsider = await addPerson(url, "reviewer");
const raised = await hidden.addMember("viewer", "reviewer");
const lowered = await hidden.addMember("reviewer", "viewer");

/** These neither read nor change what belongs to a project that the caller names. */
const NO_PROJECT = [
  /^\w+ \/api\/(health|metrics)$/,
  /^\w+ \/api\/v1\/(me|account|people|invitations|devices|destinations|demo|openapi\.json|audit\/key)(\/|$)/,
  /^POST \/api\/v1\/(tokens|projects)$/,
  /^(PUT|DELETE) \/api\/v1\/prices$/,
  // An agent's token is its project, so these have no way to name another.
  /^POST (\/api\/v1\/(events|requests|attachments|host)|\/v1\/\w+|\/mcp)$/,
  // Has no end. restricted.test.ts reads it.
  /^GET \/api\/v1\/stream$/,
];
/** A member's reply to these has nothing that names the project. */
const NAMELESS =
  /\/(limits|mute|settings|reviews|deliveries|host|review)$|^GET \/api\/v1\/(tokens|requests\/\{id\}\/changes)$/;

const real = { ...hidden.ids, lapses: lapse.id, members: lowered.id, key: secret };
const madeUp = {
  ...Object.fromEntries(Object.keys(real).map((noun) => [noun, "00000000-0000-4000-8000-000000000000"])),
  projects: "made-up",
  attachments: "0".repeat(64),
  key: "made-up-key",
};
type Names = Record<string, string>;

const ruleIn = ({ projects }: Names) => ({
  project: projects,
  outcome: "rejected",
  match: { ...hidden.match, tool: "x" },
});
const BODIES: Record<string, (names: Names) => object> = {
  changeSettings: () => ({ restricted: false }),
  createAgentToken: () => ({ name: "mine" }),
  changeToken: () => ({ ownerId: outsider.id }),
  setMember: () => ({ role: "reviewer" }),
  setLimits: () => ({ costUsd: 100 }),
  changeLimits: () => ({ costUsd: 200 }),
  createSchedule: ({ projects }) => ({ project: projects, task: "mine", cron: "0 3 * * *", timeZone: "UTC" }),
  createRule: ruleIn,
  previewRule: ruleIn,
  changeHosts: () => ({ away: false }),
  changeHost: () => ({ away: false }),
  sendDirective: () => ({ kind: "steer", text: "Mine" }),
  decideRequest: () => ({ outcome: "approved" }),
  reviewRun: () => ({ outcome: "accepted", tree: secret }),
  renameRun: () => ({ title: `${secret} again` }),
  markVerdictWrong: () => ({ verdict: "round-1", note: "Wrong" }),
};

const operations = Object.entries(allOperations)
  .map(([id, one]) => ({ ...one, id, name: `${one.method} ${one.path}` }))
  .filter(({ name }) => !NO_PROJECT.some((pattern) => pattern.test(name)));
type Operation = (typeof operations)[number];
const [reads, writes] = [true, false].map((is) => operations.filter(({ method }) => (method === "GET") === is));

/** With only what it requires, and then with each filter that can name something of a project. */
function addressesOf({ path, query }: Operation, names: Names): string[] {
  const filled = path.replace(/(\w+)\/\{\w+\}/g, (_, noun) => {
    if (!names[noun]) throw new Error(`Add one of the ${noun} to the restricted project.`);
    return `${noun}/${names[noun]}`;
  });
  const { projects, key, runs, requests } = names;
  const values = { project: projects, run: key, key, q: key, name: key, host: key, runId: runs, subject: requests };
  const filters = Object.entries(values).filter(([field]) => query?.shape[field]);
  const required = filters.filter(([field]) => !query?.shape[field].safeParse(undefined).success);
  return [[], ...filters.map((one) => [one])].map((more) => `${filled}?${new URLSearchParams([...required, ...more])}`);
}

function callEach(caller: typeof owner, operation: Operation, names: Names) {
  const body = BODIES[operation.id]?.(names);
  if (operation.body && !body) throw new Error(`Add a body for ${operation.id} to BODIES.`);
  return Promise.all(addressesOf(operation, names).map((address) => caller.call(operation.method, address, body)));
}

/** An error may quote what the caller sent. */
const withoutEcho = ({ status, text }: { status: number; text: string }, { projects }: Names) => ({
  status,
  text: status >= 400 ? text.replaceAll(projects, "NAME") : text,
});
const withoutTimes = (value: unknown) =>
  JSON.stringify(value).replace(/\d{4}-\d\d-\d\dT[\d:.]+Z|signature\W+\w+/g, "TIME");
const lastEntry = async () => (await owner.get("audit?limit=1")).body.items[0];

const OUTSIDERS = {
  "an outsider's browser": outsider.browser,
  "an outsider's token": outsider.caller,
  "another project's agent": apiOf(url).agent,
};

test.each(operations)(
  "$name tells outsiders no more than of a made-up name, and changes nothing",
  async (operation) => {
    const before = await lastEntry();
    for (const [who, caller] of Object.entries(OUTSIDERS)) {
      const replies = (await callEach(caller, operation, real)).map((reply) => withoutEcho(reply, real));
      const expected = (await callEach(caller, operation, madeUp)).map((reply) => withoutEcho(reply, madeUp));
      expect(withoutTimes(replies), who).toBe(withoutTimes(expected));
      expect(JSON.stringify(replies), who).not.toMatch(traces);
      for (const { status, text } of replies) expect([200, 403, 404], `${who}: ${text}`).toContain(status);
    }
    expect(await lastEntry()).toEqual(before);
  },
);

test.each(reads)("$name answers members and the project's own agent, as far as it is for them", async (operation) => {
  const callers = [
    ...(operation.access.includes("viewer") ? [lowered.browser, lowered.caller, raised.caller] : []),
    ...(operation.access.includes("agent") ? [hidden.agent] : []),
    ...(operation.access.includes("owner") ? [owner] : []),
  ];
  expect(callers).not.toEqual([]);
  for (const caller of callers) {
    const replies = await callEach(caller, operation, real);
    for (const { status, text } of replies) expect(status, text).toBe(200);
    if (!NAMELESS.test(operation.name)) expect(replies.map(({ text }) => text).join()).toMatch(traces);
  }
});

test.each(writes)("$name is refused to a reviewer who is a viewer there", async (operation) => {
  const before = await lastEntry();
  // These two are open to the person, and find nothing of theirs to change.
  const expected = { changeHosts: 200, revokeToken: 404 }[operation.id] ?? 403;
  for (const caller of [lowered.browser, lowered.caller]) {
    for (const { status, text } of await callEach(caller, operation, real)) expect(status, text).toBe(expected);
  }
  expect(await lastEntry()).toEqual(before);
});

const forReviewers = writes.filter(({ access }) => access.includes("reviewer"));
/** These end what the others need. */
const LAST = ["restoreFinding", "decideRequest", "reviewRun", "closeRun"];

test.each(forReviewers.toSorted((a, b) => LAST.indexOf(a.id) - LAST.indexOf(b.id)))(
  "$name is open to a viewer who is a reviewer there, and never to the project's agent",
  async (operation) => {
    for (const { status } of await callEach(hidden.agent, operation, real)) expect(status).toBe(403);
    for (const { status, text } of await callEach(raised.caller, operation, real))
      expect(status, text).toBeLessThan(300);
  },
);

test("a role in a project gives no say over its settings, or over what belongs to none", async () => {
  for (const operation of writes.filter(({ access }) => access.includes("owner"))) {
    for (const { status } of await callEach(raised.caller, operation, real)) expect(status, operation.name).toBe(403);
  }
  expect((await raised.caller.post("demo")).status).toBe(403);
  expect((await owner.get(`projects/${project}/settings`)).body.restricted).toBe(true);
});
