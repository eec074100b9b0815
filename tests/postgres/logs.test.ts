import { expect, onTestFinished, test } from "vitest";
import { apiOf, callerFor, callerWith, signIn, signInBy } from "../support/api";
import { addPerson, browserFor, linkOf } from "../support/people";
import { startPostgres, withSql } from "../support/postgres";
import { AGENT_TOKEN, OWNER, PERSONAL_TOKEN, startServer } from "../support/server";

const DATABASE_PASSWORD = "p@ss/word of the database";
const AGENT_TEXT = "words-that-only-an-agent-wrote";

test("whatever fails, the log is JSON lines with no token, password, link or query parameter", async () => {
  const postgres = await startPostgres();
  onTestFinished(postgres.dispose);
  const databaseUrl = postgres.url.replace("@", `:${encodeURIComponent(DATABASE_PASSWORD)}@`);
  const server = await startServer({ databaseUrl, env: { LOOPWATCH_LOG_LEVEL: "trace" } });
  onTestFinished(server.dispose);
  const { url } = server;
  const { agent, owner } = apiOf(url);
  const person = await addPerson(url, "reviewer");
  const pairing = (await person.browser.post("devices/pairings")).body;
  const invitation = (await owner.post("invitations", { email: "guest@example.com", role: "viewer" })).body;
  const greeting = server.output().length;

  const useEverything = () =>
    Promise.all([
      agent.post("events", { run: AGENT_TEXT, type: "message", text: AGENT_TEXT }),
      agent.post("requests", { run: AGENT_TEXT, kind: "approval", title: AGENT_TEXT }),
      agent.post("/mcp", `{"${AGENT_TEXT}`, {
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
      }),
      person.caller.get(`runs?q=${AGENT_TEXT}`),
      callerFor(url, "a-mistyped-token").get("me"),
      browserFor(url, person.cookie).get(`/history?q=${AGENT_TEXT}`),
      ...[pairing, invitation].map((made) => callerWith(url, {}).get(new URL(made.url).pathname)),
      ...[
        signIn(url, { ...OWNER, password: "a mistyped password" }),
        signInBy(url, "pairing", { code: pairing.code }),
      ].map((attempt) => attempt.catch(() => {})),
    ]);
  await useEverything();
  // Postgres then quotes the value in its own message.
  await withSql(postgres.url, (sql) =>
    sql.unsafe(`alter table loopwatch.runs add constraint broken check (key::uuid is null) not valid`),
  );
  expect((await agent.post("events", { run: `${AGENT_TEXT}-2`, type: "heartbeat" })).status).toBe(500);
  await withSql(postgres.url, (sql) => sql`alter table loopwatch.runs rename to lost`);
  await useEverything();
  await postgres.stop();
  await useEverything();
  await server.stop();

  const logged = server.output().slice(greeting);
  const entries = logged
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(entries.map(({ err }) => err?.code)).toEqual(expect.arrayContaining(["22P02", "42P01", "ECONNREFUSED"]));
  const secrets = [
    ...[AGENT_TOKEN, PERSONAL_TOKEN, person.token, person.cookie.split("=")[1], OWNER.password, person.password],
    ...[linkOf(pairing.url), pairing.code, linkOf(invitation.url), "mistyped", AGENT_TEXT],
    ...[DATABASE_PASSWORD, encodeURIComponent(DATABASE_PASSWORD)],
  ];
  expect(secrets.filter((secret) => server.output().includes(secret))).toEqual([]);
  expect(logged).not.toMatch(/params:|[0-9a-f]{64}/);

  const refusal = await server.start().catch(String);
  expect(refusal).toContain("cannot be reached");
  expect(secrets.filter((secret) => refusal.includes(secret))).toEqual([]);
});
