import { expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { HEAD } from "../support/ci-jobs";
import { serverForFile } from "../support/in-process/server";

const { api } = await serverForFile();
const HOME = "https://github.com/acme/shop";
const ci = {
  jobUrl: `${HOME}/actions/runs/77`,
  commitUrl: `${HOME}/commit/${HEAD}`,
  pullRequestUrl: `${HOME}/pull/12`,
  startedBy: "octocat",
  repo: "shop",
  branch: "tax",
  commit: HEAD,
};

test("a run has its job's links, and is found by each", async () => {
  const key = uniqueKey();
  await api.send(key, { type: "run.started", ci });
  const run = await api.run(key);
  expect(run).toMatchObject(ci);
  const found = async (query: string) =>
    (await api.owner.get(`runs?key=${key}&q=${encodeURIComponent(query)}`)).body.items;
  for (const query of [...Object.values(ci), HEAD.slice(0, 7)]) expect(await found(query), query).toHaveLength(1);
  expect(await found(`${HOME}/pull/77`)).toEqual([]);
  expect((await api.owner.get(`runs/${run.id}/report`)).text).toMatch(/Pull request: .*pull\/12.*Started by: octocat/s);
});

test("what the sender states wins, also over a later job, which replaces the earlier one whole", async () => {
  const key = uniqueKey();
  const stated = { startedBy: "the nightly schedule", branch: "main" };
  const later = { jobUrl: `${HOME}/actions/runs/78`, startedBy: "hubot", branch: "other" };
  await api.send(key, { type: "run.started", ...stated, ci }, { type: "run.started", ci: later });
  const run = await api.run(key);
  expect(run).toMatchObject({ ...stated, jobUrl: later.jobUrl });
  expect(run.pullRequestUrl).toBeUndefined();
});

test("values that are no web links or names are ignored, and the event is kept", async () => {
  const key = uniqueKey();
  await api.send(
    key,
    { type: "run.started", title: "Kept", ci: true, startedBy: 7, jobUrl: "javascript:void(0)" },
    { type: "run.started", ci: { commitUrl: "file:///shop" } },
  );
  const { title, jobUrl, commitUrl, startedBy } = await api.run(key);
  expect([title, jobUrl, commitUrl, startedBy]).toEqual(["Kept", undefined, undefined, undefined]);
});
