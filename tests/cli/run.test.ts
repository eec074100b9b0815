import { expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { until } from "../support/process";
import { shared as server } from "../support/shared";
import { ENDLESS_AGENT, stateOf } from "./support/processes";
import { startProxy } from "./support/proxy";
import { reviewer } from "./support/reviewer";
import { workspace } from "./support/workspace";

const person = reviewer(server);

test.each([
  [["true"], 0, "succeeded"],
  [["sh", "-c", "exit 7"], 7, "failed"],
  [["sh", "-c", "kill -9 $$"], 137, "failed"],
  [["no-such-program"], 127, "failed"],
])("%j exits %i", async (command, code, outcome) => {
  const run = uniqueKey();
  expect((await workspace(server).cli(["run", "--run", run, "--", ...command])).code).toBe(code);
  expect((await person.run(run)).outcome).toBe(outcome);
});

test.each([
  ["is there", async () => server],
  ["is not configured", async () => undefined],
  ["refuses the token", async () => ({ ...server, token: "not-a-token" })],
  ["hangs", () => startProxy(server, { intercept: () => "hang" })],
])("input, output and exit code pass through when the server %s", async (_name, target) => {
  const command = ["run", "--", "sh", "-c", "cat; echo oops >&2; exit 5"];
  const result = await workspace(await target()).cli(command, { input: "a\0b" });
  expect(result).toMatchObject({ code: 5, stdout: "a\0b", stderr: expect.stringContaining("oops") });
});

test("commands inside it report to its run, and a nested run is its child", async () => {
  const [run, title] = [uniqueKey(), uniqueKey()];
  const inside = `node "$CLI" run --title ${title} -- true; node "$CLI" idle no_work All done`;
  await workspace(server).cli(["run", "--run", run, "--", "sh", "-c", inside]);
  const events = await person.events(run);
  expect(events.filter((event) => event.type.startsWith("run."))).toMatchObject([
    { type: "run.started" },
    { type: "run.idle", reason: "no_work", message: "All done" },
    { type: "run.finished" },
  ]);
  const { items } = await person.call("runs?state=finished&limit=1000");
  expect(items.find((one) => one.title === title).parent).toBe(run);
});

test("it declines a steer, and really pauses, resumes and stops", async () => {
  const [run, user] = [uniqueKey(), workspace(server)];
  const watching = user.start(["run", "--run", run, "--", "node", "-e", ENDLESS_AGENT]);
  const tool = await until(() => user.read("pid"));
  const steer = await person.direct(run, "steer", "Faster");
  expect(await person.receipt(run, steer.id)).toMatchObject({ applied: false, note: expect.any(String) });

  await person.direct(run, "pause");
  await person.runIn(run, "paused");
  expect(stateOf(tool)).toBe("T");
  await person.direct(run, "resume");
  await person.runIn(run, "working");
  expect(stateOf(tool)).toBe("S");

  await person.direct(run, "pause");
  await person.direct(run, "stop");
  expect((await watching.done).code).toBe(143);
  expect([stateOf(tool), (await person.run(run)).outcome]).toEqual(["", "cancelled"]);
});

test("a process that ignores the signal is killed", async () => {
  const user = workspace(server);
  const watching = user.start(["run", "--", "sh", "-c", "trap '' TERM; echo $$ > pid; sleep 600"]);
  await until(() => user.read("pid"));
  watching.child.kill("SIGTERM");
  expect((await watching.done).code).toBe(137);
});
