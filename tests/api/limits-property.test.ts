import fc from "fast-check";
import { expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { serverForFile } from "../support/in-process/server";

const server = await serverForFile();
const { api } = server;
const PROJECT_LIMIT = 1;
await api.owner.call("PATCH", "projects/default/settings", { limits: { costUsd: PROJECT_LIMIT } });

/** Run 0 is above run 1, which is above runs 2 and 3. */
const PARENTS = [undefined, 0, 1, 1];
const which = fc.nat(PARENTS.length - 1);
const step = (name: string, more = {}) => fc.record({ name: fc.constant(name), run: which, ...more });
const steps = fc.array(
  fc.oneof(
    { weight: 3, arbitrary: step("start", { source: fc.constantFrom("live", "live", "live", "otlp", "import") }) },
    { weight: 4, arbitrary: step("spend", { costUsd: fc.constantFrom(0.4, 2, 500) }) },
    { weight: 2, arbitrary: step("approve") },
    { weight: 2, arbitrary: step("pause") },
    step("resume"),
    step("finish"),
    step("raise", { costUsd: fc.constantFrom(3, 10_000) }),
  ),
  { minLength: 14, maxLength: 14 },
);

/** A family of agents that obey their directives, and what they and the people watching know. */
function family() {
  const runs = PARENTS.map(() => ({
    key: uniqueKey(),
    sources: new Set(),
    finished: false,
    paused: false,
    pausedByPerson: false,
    spent: 0,
    limit: undefined,
  }));
  const parentOf = (run) => (run.sources.size > 0 ? runs[PARENTS[runs.indexOf(run)]] : undefined);
  const selfAndAbove = (run) => (run ? [run, ...selfAndAbove(parentOf(run))] : []);
  const selfAndBelow = (run) => runs.filter((other) => selfAndAbove(other).includes(run));
  const isLive = (run) => run.sources.has("live") && !run.finished;

  async function start(run, source) {
    const parent = runs[PARENTS[runs.indexOf(run)]];
    await api.send(run.key, { type: "run.started", source, parent: parent?.key });
    if (run.sources.size === 0 && source === "live" && parent?.pausedByPerson) run.pausedByPerson = true;
    run.sources.add(source);
    run.finished = false;
  }

  async function take({ name, run: index, source, costUsd }) {
    const run = runs[index];
    if (name === "start") return start(run, source);
    if (name === "approve") {
      for (const held of runs.filter(isLive)) {
        const [request] = await api.pending(held.key);
        if (!request) continue;
        await api.decide(request.id);
        held.limit = Number(/\$([\d.]+)/.exec(request.title)[1]);
        return;
      }
      return;
    }
    if (!isLive(run)) await start(run, "live");
    if (name === "spend") {
      await api.send(run.key, { type: "usage", costUsd });
      run.spent += costUsd;
    } else if (name === "finish") {
      await api.send(run.key, { type: "run.finished", outcome: "succeeded" });
      Object.assign(run, { finished: true, paused: false, pausedByPerson: false });
    } else if (name === "raise") {
      await api.owner.call("PATCH", `runs/${(await api.run(run.key)).id}/limits`, { costUsd });
      run.limit = costUsd;
    } else {
      await api.direct(run.key, { kind: name });
      for (const below of selfAndBelow(run)) if (!below.finished) below.pausedByPerson = name === "pause";
    }
  }

  async function obey(run) {
    const { items } = (await api.agent.get(`directives?run=${run.key}`)).body;
    if (items.length === 0) return;
    run.paused = items.at(-1).kind === "pause";
    await api.send(run.key, ...items.map(({ id }) => ({ type: "receipt", of: id })));
  }

  function isOver(run) {
    const isTopmost = selfAndAbove(run).filter(isLive).at(-1) === run;
    const spent = selfAndBelow(run).reduce((sum, below) => sum + below.spent, 0);
    return spent + 1e-9 >= (run.limit ?? (isTopmost ? PROJECT_LIMIT : Infinity));
  }

  async function check() {
    for (const run of runs.filter(isLive)) {
      await obey(run);
      const held = selfAndAbove(run).filter(isLive).some(isOver);
      expect(run.paused, `run ${runs.indexOf(run)} is paused`).toBe(held || run.pausedByPerson);
      if (isOver(run)) expect(await api.pending(run.key)).toHaveLength(1);
    }
  }
  return { take, check };
}

test("a live run is paused exactly while a limit over it is reached, or a person's pause stands", async () => {
  const property = fc.asyncProperty(steps, async (taken) => {
    const { take, check } = family();
    for (const one of taken) {
      await take(one);
      await check();
    }
  });
  await fc.assert(property, { seed: 4848, numRuns: 6, endOnFailure: true });
});
