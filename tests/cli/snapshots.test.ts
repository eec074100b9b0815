import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { until } from "../support/process";
import { shared as server } from "../support/shared";
import { reviewer } from "./support/reviewer";
import { workspace } from "./support/workspace";

const person = reviewer(server);

function repository() {
  const user = workspace(server);
  const script = `git init -q work; cd work; echo broken > a.txt; touch go.mod; git add -A
    git -c user.name=A -c user.email=a@example.com commit -qm first`;
  execFileSync("sh", ["-ec", script], { cwd: user.path(""), env: { PATH: process.env.PATH } });
  const start = (...args: string[]) => user.start(args, { cwd: user.path("work") });
  return { user, start, cli: (...args: string[]) => start(...args).done };
}

test("checks are saved, listed, replaced and removed", async () => {
  const { user, cli } = repository();
  expect(await cli("verify")).toMatchObject({ code: 2, stderr: expect.stringContaining('add tests="go test ./..."') });
  await cli("checks", "add", "tests=false");
  await cli("checks", "add", "tests=test a = a");
  expect((await cli("checks", "list")).stdout).toBe("tests=test a = a\n");
  expect((await cli("verify")).code).toBe(0);
  const key = uniqueKey();
  await cli("verify", "--run", key, "--check", "tests=true");
  expect((await person.verdicts(key))[0].checks).toMatchObject([{ name: "tests (another command)" }]);
  expect([(await cli("checks", "remove", "tests")).code, (await cli("checks", "remove", "tests")).code]).toEqual([
    0, 2,
  ]);
  expect((await user.cli(["checks", "add", "tests=true"])).stderr).toContain("not in one");
});

test("loop --review takes a line comment to the next attempt, a bare verify joins it, and Accept ends it", async () => {
  const [key, { user, start, cli }] = [uniqueKey(), repository()];
  await cli("checks", "add", "tests=echo $$ > made-by-check; grep fixed a.txt");
  const agent = 'echo "fixed $LOOPWATCH_ATTEMPT $LOOPWATCH_LOOP" > a.txt; cp "$LOOPWATCH_FEEDBACK" ../told';
  const loop = start("loop", "--run", key, "--review", "--attempts", "1", "--", "sh", "-c", agent);
  const ready = (iteration: number) =>
    until(async () => {
      const run = await person.run(key);
      return run.review.status === "ready" && run.iteration === iteration && run;
    }, "work to review");
  const first = await ready(1);
  expect(first).toMatchObject({ verified: true, changes: { files: 1, added: 1, removed: 1 } });
  const review = (body: object) => person.call(`runs/${first.id}/review`, body);
  const comments = [{ path: "a.txt", line: 1, text: "Say why" }];
  await review({ outcome: "sent_back", tree: first.changes.tree, comments });

  const { tree } = (await ready(2)).changes;
  expect([user.read("work/a.txt"), user.read("told")]).toEqual([
    "fixed 2 1\n",
    expect.stringContaining("a.txt:1\nSay why"),
  ]);
  expect((await cli("verify")).stderr).toContain(`Reporting to ${key}`);
  const events = await person.events(key);
  const ofType = (type: string) => events.filter((event) => event.type === type);
  expect(ofType("verdict").map((event) => event.tree)).toEqual([first.changes.tree, tree, tree]);
  expect([ofType("snapshot").length, ofType("receipt").length]).toEqual([2, 1]);
  expect((await person.owner.get(`attachments/${ofType("snapshot")[1].patch}`)).text).toContain(
    "-broken\n+fixed 2 1\n",
  );
  expect((await person.run(key)).review.status).toBe("ready");

  await review({ outcome: "accepted", tree });
  expect((await loop.done).code).toBe(0);
  expect(await person.run(key)).toMatchObject({ outcome: "succeeded", verified: true, review: { status: "accepted" } });
});

test("a key that is used again in a repository gets snapshots there", async () => {
  const [key, { user, cli }] = [uniqueKey(), repository()];
  const args = ["loop", "--run", key, "--check", "tests=true", "--", "touch", "new"];
  await user.cli(args);
  await cli(...args);
  expect(await person.run(key)).toMatchObject({ verified: true, changes: { files: 1 } });
});

test("work that nobody reviews in time exits 3, and stays ready even with no snapshot", async () => {
  const key = uniqueKey();
  const args = ["loop", "--run", key, "--review", "--ask-timeout", "0.2", "--check", "tests=true", "--", "true"];
  expect((await workspace(server).cli(args)).code).toBe(3);
  expect(await person.run(key)).toMatchObject({ changes: null, review: { status: "ready" } });
});
