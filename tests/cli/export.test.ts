import { expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { sendShippedRun } from "../support/past-runs";
import { addProject } from "../support/people";
import { api, shared } from "../support/shared";
import { workspace } from "./support/workspace";

test("an exported run imports as the same run elsewhere, and adds nothing at home", async () => {
  const [key, child] = [uniqueKey(), uniqueKey()];
  const id = await sendShippedRun(api, key);
  const steps = Array.from({ length: 450 }, (_, n) => ({ type: "tool.finished", tool: "Read", output: `\u2028 ${n}` }));
  await api.send(child, { type: "run.started", parent: key }, ...steps);
  await api.direct(key, { kind: "steer", text: `Use ghp_${"a1B2".repeat(9)}` });
  await api.owner.post(`runs/${id}/verdicts/wrong`, { verdict: "the/pass", note: "Another branch" });
  await api.send(key, { type: "run.finished", outcome: "succeeded" });
  const [before, { text }] = [await api.run(key), await api.owner.get(`runs/${id}/export`)];
  expect(text).toContain("Schön, ship it");
  expect(text).not.toContain("a1B2a1B2a1B2");

  const other = await addProject(shared.url);
  for (const to of [shared, other]) {
    const folder = workspace(to);
    folder.write("run.jsonl", text);
    expect(await folder.cli(["import", "run.jsonl"])).toMatchObject({ code: 0 });
  }
  expect(await api.run(key)).toEqual(before);
  const { title, goal, outcome, eventCount, toolCalls, usage, progress } = before;
  const same = { title, goal, outcome, eventCount, toolCalls, usage, progress };
  expect(await other.run(key)).toMatchObject({ ...same, verified: false });
  expect(await other.run(child)).toMatchObject({ parent: key, toolCalls: 450 });
  const checksOf = async (from: typeof api) =>
    (await from.verdicts(key)).map(({ id, at, checks, markedWrong }) => [id, at, checks, markedWrong?.note]);
  expect(await checksOf(other)).toEqual(await checksOf(api));
});
