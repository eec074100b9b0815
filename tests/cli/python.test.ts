import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { docBlock } from "../support/doc-block";
import { BEHIND_PROXY, startForwardProxy } from "../support/forward-proxy";
import { ROOT, until } from "../support/process";
import { available, onPath } from "../support/programs";
import { api, shared as server } from "../support/shared";
import { userProject } from "../support/user-project";
import { startProxy } from "./support/proxy";
import { reviewer } from "./support/reviewer";

const person = reviewer(server);
const hasPython = available(
  onPath("python3") && onPath("curl"),
  "Python and curl",
  "Get them with `apt-get install python3 curl`.",
);

/** Runs `code` with `client` and `run` at hand. -S leaves only the standard library. */
function python(code, { url = server.url, env = {} } = {}) {
  const run = uniqueKey();
  const project = userProject(url, {
    "loopwatch.py": readFileSync(`${ROOT}/public/loopwatch.py`, "utf8"),
    "main.py": `import os, time\nfrom loopwatch import *\nclient = Loopwatch()\nrun = client.run()\n${code}`,
  });
  const again = () => project.start(["python3", "-S", "-u", "main.py"], { LOOPWATCH_RUN: run, ...env });
  return { run, project, again, ...again() };
}

describe.runIf(hasPython)("loopwatch.py", () => {
  test("is fetched from the server, and does what its manual shows", async () => {
    const run = uniqueKey();
    const project = userProject(server.url, {
      "main.py": docBlock("own-harness.md", "Reporting and asking").replace("fix-login", run),
      "test.sh": "#!/bin/sh\necho '=== 3 passed in 0.01s ==='\n",
      "deploy.sh": "#!/bin/sh\necho deployed\n",
    });
    expect((await project.start(["sh", "-c", docBlock("own-harness.md", "Python")]).done).code).toBe(0);
    const { done } = project.start(["python3", "-S", "main.py"]);
    const { id } = await person.asked(run);
    await person.decide(id);
    expect(await done).toEqual({ code: 0, stdout: "deployed\n", stderr: "" });
    expect(await person.run(run)).toMatchObject({ outcome: "succeeded", verified: true, toolCalls: 1 });
    expect((await person.request(id)).deliveredAt).not.toBeNull();
  });

  test("a file that a killed process attached goes with the next, and a request shows it", async () => {
    const proxy = await startProxy(server, { intercept: () => ({ status: 502 }) });
    const { run, done, again } = python(
      `
if not os.path.exists("id"):
    with open("id", "w") as file:
        file.write(run.attach(b"\\0" + os.urandom(300_000), "scan.bin"))
    os._exit(0)
run.request("1765?", evidence=[{"label": "Scan", "attachment": open("id").read()}])
print(client.flush(120))`,
      proxy,
    );
    await done;
    proxy.faults.intercept = undefined;
    expect(await again().done).toEqual({ code: 0, stdout: "True\n", stderr: "" });
    const { evidence } = await person.asked(run);
    expect((await api.attachment(evidence[0].attachment)).length).toBe(300_001);
  });

  test.each([
    [`https://${BEHIND_PROXY}`, `CONNECT ${BEHIND_PROXY}:443`],
    [`http://${BEHIND_PROXY}`, `POST http://${BEHIND_PROXY}/api/v1/events`],
    ["loopback", undefined],
  ])("follows the proxy variables to %s", async (url, asked) => {
    const proxy = await startForwardProxy(server.url);
    const { run, done } = python('run.start(title="Proxied")\nprint(client.flush(120))', {
      url: asked && url,
      env: proxy.env,
    });
    expect(await done).toEqual({ code: 0, stdout: "True\n", stderr: "" });
    expect(await person.run(run)).toMatchObject({ title: "Proxied" });
    expect(asked ? proxy.asked : [proxy.asked[0]]).toContain(asked);
  });

  test("passes approvers on, and warns when none of them may decide", async () => {
    const { stdout, stderr } = await python(`print(run.request("Go?", approvers="A@example.com")["approvers"])`).done;
    expect([stdout, stderr]).toEqual([
      "['a@example.com']\n",
      expect.stringContaining("Nobody can decide this request"),
    ]);
  });

  test("holds the iteration that is one past its limit", async () => {
    const { run, done } = python(`
with run.start(limits={"iterations": 2}):
    for n in range(1, 9):
        run.report("iteration.started")
        run.checkpoint()
        print(n)`);
    await person.decide((await person.asked(run)).id, { outcome: "rejected" });
    expect((await done).stdout).toBe("1\n2\n");
  });

  test("is dated rightly and in order, though its clock is slow and steps back", async () => {
    const began = Date.now();
    const { run, done } = python(`
real = time.time_ns
for hours in (1, 2):
    time.time_ns = lambda: real() - hours * 3600 * 10**9
    run.report("message", text=str(hours))
    client.flush()`);
    await done;
    const events = await person.events(run);
    expect(events.map(({ text }) => text)).toEqual(["1", "2"]);
    expect(Date.parse(events[0].at)).toBeGreaterThan(began - 60_000);
  });

  test("a rejection and an expiry are false, and an answer has its text", async () => {
    const { run, done } = python(`
for answer in [run.ask("A?"), run.ask("B?", options=["x", "y"]), run.ask("C?", expires_in_seconds=0.2)]:
    print(answer.outcome, bool(answer), answer.text)`);
    await person.decide((await person.asked(run)).id, { outcome: "rejected", note: "No" });
    await person.decide((await person.asked(run)).id, { outcome: "answered", answers: { answer: ["y"] } });
    expect((await done).stdout).toBe("rejected False No\nanswered True y\nexpired False \n");
  });

  test("a killed process finds its request again, and gets a decision whose reply was dropped", async () => {
    let drops = 1;
    const proxy = await startProxy(server, { dropReply: (_call, reply) => reply.includes('"decided"') && drops-- > 0 });
    const { run, child, again } = python(`print(run.ask("Push?", key="push").outcome)`, proxy);
    const { id } = await person.asked(run);
    child.kill("SIGKILL");
    await person.decide(id);
    expect((await again().done).stdout).toBe("approved\n");
    expect(drops).toBeLessThan(1);
  });

  test("Ctrl-C withdraws the request and cancels the run", async () => {
    const { run, child, seen, done } = python(`with run: run.ask("Push?", on_pending=print)`);
    await until(() => seen.stdout);
    const { id } = await person.asked(run);
    child.kill("SIGINT");
    await done;
    expect((await person.request(id)).status).toBe("withdrawn");
    expect((await person.run(run)).outcome).toBe("cancelled");
  });

  test("in an outage nothing is approved, and the command line later sends what was spooled", async () => {
    const proxy = await startProxy(server, { intercept: () => ({ status: 503 }) });
    const code = `run.report("message", text="kept")\nprint(run.ask("A?", expires_in_seconds=0.1).outcome)\nos._exit(0)`;
    const { run, project, done } = python(code, proxy);
    expect((await done).stdout).toBe("expired\n");
    proxy.faults.intercept = undefined;
    await project.start(["loopwatch", "idle", "no_work", "--run", run]).done;
    expect(await person.events(run)).toMatchObject([{ text: "kept" }, { type: "run.idle" }]);
  });

  test("after an outage a request passes the backlog, and its run's pass and finish do not", async () => {
    const calls = [];
    const proxy = await startProxy(server, { intercept: () => ({ status: 503 }) });
    const { run, seen, done } = python(
      `
for n in range(100): run.report("message", id=f"old-{n}", text="x" * 3000)
print(client.flush(0.2))
run.report("verdict", ok=True)
run.request("Go?", blocking=False)
run.finish("succeeded")
print(client.flush(60))`,
      proxy,
    );
    await until(() => seen.stdout);
    const sentAt = (text) => calls.findIndex((body) => body.includes(text));
    proxy.faults.intercept = ({ body }) =>
      body.includes('"old-0"') && sentAt("Go?") < 0 ? { status: 503 } : void calls.push(body);
    expect((await done).stdout).toBe("False\nTrue\n");
    for (const held of ["run.finished", '"verdict"'])
      expect(sentAt(held)).toBeGreaterThanOrEqual(Math.max(sentAt('"old-0"'), sentAt('"old-80"')));
    expect(calls[sentAt("Go?")]).toContain('"aheadOfBacklog": true');
    // Batches shrink after a failure, so the announcement may go in an earlier call.
    expect(calls.slice(0, sentAt('"old-99"') + 1).join()).toContain('"backlog":');
    expect((await person.events(run)).filter(({ type }) => type !== "heartbeat")).toHaveLength(102);
    expect((await person.run(run)).verified).toBe(true);
  });

  test("uses the token of the repository that it runs in", async () => {
    const script = `import json
folder = os.path.join(os.environ["XDG_CONFIG_HOME"], "loopwatch")
os.makedirs(folder, exist_ok=True)
own = {"url": os.environ.pop("LOOPWATCH_URL"), "token": os.environ.pop("LOOPWATCH_TOKEN")}
for name, value in ("repositories", {os.getcwd(): own}), ("config", {**own, "token": "another"}):
    with open(f"{folder}/{name}.json", "w") as file: json.dump(value, file)
os.mkdir("src")
os.chdir("src")
print(Loopwatch().run().request("Go?", blocking=False)["status"])`;
    expect((await python(script).done).stdout).toBe("pending\n");
  });

  test("odd values are reported, and a bad event is named without blocking the rest", async () => {
    const { run, done } = python(`
loop = {"nan": float("nan"), "bytes": b"x", 1: {2}, "half": "\\ud800"}
loop["self"] = loop
run.report("tool.finished", tool="t", output=loop, exit_code=3)
run.report("verdict")
run.report("message", text="x" * 40_000_000)
print(client.flush(60))`);
    expect(await done).toMatchObject({ stdout: "True\n", stderr: expect.stringMatching(/rejected: `ok` is required/) });
    const output = { nan: "nan", bytes: "b'x'", 1: [2], half: "\uFFFD", self: "[circular]" };
    expect(await person.events(run)).toMatchObject([{ output, exitCode: 3 }, { type: "message" }]);
  });

  test.each([
    ["not_configured", { LOOPWATCH_TOKEN: "" }],
    ["bad_config", { LOOPWATCH_URL: "nonsense" }],
    ["unauthorized", { LOOPWATCH_TOKEN: "not-a-token-of-this-server" }],
  ])("reporting goes on, and asking raises %s", async (code, env) => {
    const script = `run.start().checkpoint()\ntry: run.ask("A?")\nexcept LoopwatchError as error: print(error.code)`;
    expect(await python(script, { env }).done).toMatchObject({ code: 0, stdout: `${code}\n` });
  });

  test("is steered, paused and stopped at its checkpoints", async () => {
    const { run, seen, done } = python(`
with run.start():
    while True:
        run.checkpoint(print)
        time.sleep(0.1)`);
    await person.direct(run, "steer", "Use the replica");
    await person.direct(run, "pause");
    await person.runIn(run, "paused");
    await person.direct(run, "stop");
    await done;
    expect(seen.stdout).toBe("Use the replica\n");
    expect((await person.run(run)).outcome).toBe("cancelled");
  });
});
