// From an edit to Accept, with each harness. The tests judge by the repository, and by what the model was really sent.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import type { Connected } from "./agent";
import { type Program, write } from "./programs";

const CHECK = 'grep -q "price = 20" shop.txt || { echo "expected a price of 20"; exit 1; }';

/** A connected agent in a repository with a commit, a saved check, and a person's own unfinished work. */
export async function inShop(connected: Connected, program: Program) {
  const agent = await connected();
  const git = (...args: string[]) =>
    execFileSync("git", args, { cwd: agent.repo, env: agent.env as NodeJS.ProcessEnv, encoding: "utf8" });
  write(`${agent.repo}/shop.txt`, "name = Tea\nprice = 10\n");
  git("add", ".");
  git("commit", "--quiet", "-m", "Start");
  write(`${agent.repo}/staged.txt`, "Mine\n");
  git("add", "staged.txt");
  expect((await agent.loopwatch("checks", "add", `tests=${CHECK}`)).code).toBe(0);
  const ready = (but?: string) => agent.run(({ review }) => review.status === "ready" && review.tree !== but);
  return {
    ...agent,
    git,
    ready,
    sed: (from: string, to: string) => program.shell(`sed -i s/${from}/${to}/ shop.txt`),
    async review({ id, changes }, body: object) {
      const reply = await agent.api.owner.post(`runs/${id}/review`, { tree: changes.tree, ...body });
      expect(reply.status, reply.text).toBe(200);
    },
    changes: async ({ id }) => (await agent.api.owner.get(`runs/${id}/changes`)).body,
  };
}

export function testReview(program: Program, connected: Connected) {
  test("a failing check goes back, a line comment reaches the model, and `resume` continues the run, up to Accept", async () => {
    const agent = await inShop(connected, program);
    const { model, sed } = agent;
    model.script.push(sed("10", "15"), { text: "Raised it." }, sed("15", "20"), { text: "It is 20 now." });
    const done = agent.start(program.headless("Raise the price"), { LOOPWATCH_REVIEW: "1" });
    const first = await agent.ready();
    expect(model.heard("expected a price of 20")).toBe(true);
    expect(first).toMatchObject({ verified: true, changes: { files: 1, added: 1, removed: 1 }, findings: [] });
    const { base, files } = await agent.changes(first);
    expect(files).toMatchObject([{ path: "shop.txt", patch: expect.stringContaining("-price = 10\n+price = 20") }]);

    model.script.push(sed("Tea", "Sencha"), { text: "Renamed it." });
    await agent.review(first, {
      outcome: "sent_back",
      comments: [{ path: "shop.txt", line: 1, text: "Say which tea." }],
    });
    const second = await agent.ready(first.changes.tree);
    expect([model.heard("shop.txt:1"), model.heard("Say which tea."), second.verified]).toEqual([true, true, true]);
    await agent.review(second, { outcome: "accepted" });
    expect((await done).code).toBe(0);
    expect(await agent.run()).toMatchObject({ state: "finished", review: { status: "accepted" } });
    expect((await agent.api.verdicts(first.key)).map(({ ok }) => ok).sort()).toEqual([false, true, true]);

    // A later prompt that does not wait leaves work to review after its process has ended.
    model.script.push(sed("Sencha", "Assam"), { text: "Changed it." }, sed("Assam", "Matcha"), {
      text: "Matcha, then.",
    });
    await agent.start(program.resume(first.key, "Try another tea"));
    const third = await agent.ready();
    await agent.review(third, { outcome: "sent_back", note: "Make it green." });
    const resumed = await agent.start(["sh", "-c", `cd / && loopwatch resume ${first.key}`]);
    expect(resumed.code, resumed.output).toBe(0);
    const last = await agent.ready(third.changes.tree);
    expect(model.requests.at(-1)).toContain("Raise the price");
    expect(model.requests.at(-1)?.split("Make it green.")).toHaveLength(2);
    expect(last).toMatchObject({ id: first.id, state: "finished", verified: true });
    expect(await agent.changes(last)).toMatchObject({
      base,
      files: [{ patch: expect.stringMatching(/-name = Tea[\s\S]*\+name = Matcha/) }],
    });
    expect(await agent.events("receipt")).toHaveLength(2);

    expect(agent.git("status", "--porcelain")).toBe(" M shop.txt\nA  staged.txt\n");
    expect(agent.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/trunk\n");
    expect(fs.readFileSync(`${agent.repo}/shop.txt`, "utf8")).toBe("name = Matcha\nprice = 20\n");
  });

  test("while away, a terminal's changes are ready for review with no question, and Send back reaches it", async () => {
    const agent = await inShop(connected, program);
    const { model, sed } = agent;
    await agent.loopwatch("away", "on");
    model.script.push(sed("10", "15"), { text: "Raised it." }, sed("15", "20"), { text: "It is 20 now." });
    const screen = agent.terminal([
      ...program.terminal("Raise the price"),
      ...(program.name === "gemini" ? ["--yolo"] : []),
    ]);
    const first = await agent.ready();
    expect([first.verified, model.heard("expected a price of 20"), await agent.pending()]).toEqual([true, true, []]);
    model.script.push({ text: "Is it Sencha?" }, sed("Tea", "Sencha"), { text: "Renamed it." });
    await agent.review(first, { outcome: "sent_back", note: "Say which tea." });
    // A question that comes with changes waits as a review, and a plain reply answers it.
    await agent.run(({ review, lastWords }) => review.status === "ready" && lastWords === "Is it Sencha?");
    await agent.direct("steer", "Yes, that one.");
    const second = await agent.ready(first.changes.tree);
    expect([model.heard("Say which tea."), model.heard("Yes, that one."), second.verified]).toEqual([true, true, true]);
    await agent.review(second, { outcome: "accepted" });

    // The terminal is free again, and a turn that changes nothing is a question.
    await screen.shows("Renamed it.");
    model.script.push({ text: "Anything else?" });
    screen.press("Thanks");
    await screen.pressUntil("Enter", () => model.script.length === 0);
    await agent.card(({ title }) => title === "Anything else?");
  });
}
