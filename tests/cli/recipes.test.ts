import { describe, expect, onTestFinished, test } from "vitest";
import { Loopwatch } from "@/lib/sdk";
import { uniqueKey } from "../support/api";
import { docBlock } from "../support/doc-block";
import { until } from "../support/process";
import { available, onPath } from "../support/programs";
import { AGENT_TOKEN } from "../support/server";
import { shared as server } from "../support/shared";
import { userProject } from "../support/user-project";
import { startProxy } from "./support/proxy";
import { reviewer } from "./support/reviewer";

const person = reviewer(server);
const DEPLOY = { "deploy.sh": "#!/bin/sh\necho deployed >> deploys\n" };

describe.runIf(available(onPath("curl") && onPath("jq"), "curl and jq", "Get them with `apt-get install curl jq`."))(
  "curl",
  () => {
    function start() {
      const run = uniqueKey();
      const project = userProject(server.url, { ...DEPLOY, "recipe.sh": docBlock("own-harness.md", "curl") });
      return { run, project, script: () => project.start(["sh", "recipe.sh"], { LOOPWATCH_RUN: run }).done };
    }

    test("deploys once when approved, however often it is started", async () => {
      const { run, project, script } = start();
      const done = script();
      const { id } = await person.asked(run);
      await person.decide(id);
      expect((await done).code).toBe(0);
      expect(await person.run(run)).toMatchObject({ outcome: "succeeded", verified: true });
      expect((await person.request(id)).deliveredAt).not.toBeNull();
      expect((await script()).code).toBe(1);
      expect(project.read("deploys")).toBe("deployed\n");
    });

    test.each([
      ["rejected", (id) => person.decide(id, { outcome: "rejected" })],
      ["withdrawn", (id) => person.agent.delete(`requests/${id}`)],
    ])("does not deploy when %s", async (_name, close) => {
      const { run, project, script } = start();
      const done = script();
      await close((await person.asked(run)).id);
      expect((await done).code).toBe(1);
      expect(project.read("deploys")).toBe("");
    });
  },
);

test("a gated tool runs once with the edit, and not when rejected or replayed", async () => {
  const source = docBlock("own-harness.md", "Any framework's approval step");
  const { gated } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
  const client = new Loopwatch({ url: server.url, token: AGENT_TOKEN, spool: false });
  onTestFinished(() => client.close());
  const [run, paid] = [client.run(uniqueKey()), []];
  const pay = gated(run, "pay", ({ amount }) => `paid ${paid.push(amount)}`);

  const results = Promise.all([pay({ amount: 10 }, "call-1"), pay({ amount: 20 }, "call-2")]);
  const cards = await until(async () => (await person.pending(run.key)).length === 2 && person.pending(run.key));
  const cardOf = (key) => cards.find((card) => card.key === key).id;
  await person.decide(cardOf("call-2"), { outcome: "rejected", note: "Too much" });
  await person.decide(cardOf("call-1"), { outcome: "approved", input: { amount: 5 } });
  expect(await results).toEqual(["paid 1", "Not run: the request was rejected. Too much"]);
  expect(await pay({ amount: 10 }, "call-1")).toMatch(/handled before/);
  expect(paid).toEqual([5]);
});

describe("a CI job", () => {
  function startJob({ url = server.url, failure = "" } = {}) {
    const report = `<testsuite><testcase name="adds"/><testcase name="divides">${failure}</testcase></testsuite>`;
    const project = userProject(url, {
      ...DEPLOY,
      "job.sh": docBlock("own-harness.md", "A CI job"),
      "test.sh": `#!/bin/sh\necho '${report}' > report.xml\nexit ${failure ? 1 : 0}\n`,
    });
    const id = uniqueKey("job");
    return { run: `ci-${id}`, project, ...project.start(["sh", "job.sh"], { JOB_ID: id }) };
  }

  test("reports its tests, and deploys when approved", async () => {
    const { run, project, done } = startJob();
    await person.decide((await person.asked(run)).id);
    expect((await done).code).toBe(0);
    expect(project.read("deploys")).toBe("deployed\n");
    expect(await person.verdicts(run)).toMatchObject([{ ok: true, checks: [{ passed: 2 }] }]);
    expect((await person.run(run)).outcome).toBe("succeeded");
  });

  test("withdraws its request when it is cancelled", async () => {
    const { run, project, child, done } = startJob();
    const { id } = await person.asked(run);
    child.kill("SIGTERM");
    expect((await done).code).not.toBe(0);
    expect((await person.request(id)).status).toBe("withdrawn");
    expect((await person.run(run)).outcome).toBe("cancelled");
    expect(project.read("deploys")).toBe("");
  });

  test("gets its failing verdict through an outage that outlasts its steps", async () => {
    let away = true;
    const proxy = await startProxy(server, {
      intercept({ body }) {
        away &&= !body.includes('"heartbeat"');
        return away ? { status: 503 } : undefined;
      },
    });
    const { run, done } = startJob({ url: proxy.url, failure: "<failure/>" });
    expect((await done).code).toBe(1);
    expect(await person.verdicts(run)).toMatchObject([{ ok: false, checks: [{ failing: ["divides"] }] }]);
    expect((await person.run(run)).outcome).toBe("failed");
  });
});
