import { uniqueKey } from "./api";
import { addPerson, addProject } from "./people";
import { changeSetOf, diffOf } from "./snapshots";

/** A restricted project with one of everything in it. Each text in it has `secret`, and `traces` matches all that betrays it. */
export async function addRestrictedProject(url: string) {
  const api = await addProject(url);
  const { project, owner, agent } = api;
  const secret = uniqueKey("hush");
  await owner.call("PATCH", `projects/${project}/settings`, { restricted: true });

  const host = (await agent.post("host", { name: secret })).body;
  const changes = await changeSetOf(api, diffOf(`${secret}.txt`, null, `${secret}\n`));
  const failed = { type: "verdict", ok: false, checks: [{ name: secret, ok: false, output: `Error: ${secret}` }] };
  await api.send(
    secret,
    { type: "run.started", title: secret, harness: secret, task: secret, host: secret },
    { type: "snapshot", tree: secret, ...changes },
    { type: "usage", model: secret, inputTokens: 1000, outputTokens: 100, costUsd: 1.25 },
    { type: "item", item: secret, state: "todo" },
    ...Array.from({ length: 6 }, (_, round) => ({ ...failed, id: `round-${round}` })),
  );
  await api.decide((await api.ask(secret, { title: `${secret}, decided` })).id);
  const request = await api.ask(secret, { title: secret, action: { tool: "Bash", input: { command: "npm test" } } });
  await api.direct(secret, { kind: "steer", text: secret });
  const match = { kind: "tool", tool: secret, anyInput: true };
  const rule = (await owner.post("rules", { project, name: secret, outcome: "rejected", match })).body;
  const timing = { cron: "*/2 * * * *", timeZone: "UTC", graceSeconds: 10 };
  const schedule = (await owner.post("schedules", { project, task: `${secret}-nightly`, ...timing })).body;
  await owner.call("PATCH", `hosts/${host.id}`, { away: true });
  const run = await api.run(secret);
  await owner.call("PUT", `runs/${run.id}/stuck`);

  /** By the noun in a route's path. */
  const ids: Record<string, string> = {
    projects: project,
    runs: run.id,
    requests: request.id,
    findings: run.findings[0].id,
    attachments: changes.patch,
    rules: rule.id,
    schedules: schedule.id,
    hosts: host.id,
    tokens: api.tokenId,
  };
  const setRole = (person: { id: string }, role: string) =>
    owner.call("PUT", `projects/${project}/members/${person.id}`, { role });
  return {
    ...api,
    secret,
    ids,
    match,
    traces: new RegExp([secret, ...Object.values(ids)].join("|")),
    setRole,
    async addMember(ownRole: string, roleThere: string) {
      const person = await addPerson(url, ownRole);
      await setRole(person, roleThere);
      return person;
    },
  };
}
