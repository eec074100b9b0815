import { tests, types } from "../agent/check-results";
import type { DemoAgent, Scene } from "../agent/demo-agent";
import { harnessAt } from "./harness";

function typeOneFile(agent: DemoAgent, errorsLeft: number): void {
  const file = `src/models/record-${errorsLeft + 1}.ts`;
  agent.read(file);
  agent.edit(file, "(row) =>", "(row: Row) =>");
  agent.check(types(errorsLeft), tests(342));
}

export const converging: Scene = {
  key: "strict-types",
  details: {
    title: "Migrate to strict types",
    goal: "The compiler passes with `strict` on",
    ...harnessAt(1),
    repo: "billing",
    branch: "strict",
  },
  past(agent) {
    for (const left of [41, 33, 28, 15, 6]) typeOneFile(agent, left);
    agent.say("Six errors are left, all in the models.");
  },
  async live(agent) {
    for (const left of [4, 3, 1, 0]) {
      await agent.work(150);
      typeOneFile(agent, left);
    }
    await agent.finishAfterReview("The compiler passes with `strict` on.");
  },
};

export const subagent: Scene = {
  key: "strict-types-survey",
  details: { title: "List the untyped modules", parent: converging.key, ...harnessAt(1), repo: "billing" },
  minutesAgo: 9,
  past(agent) {
    agent.shell("grep -rl ': any' src", "src/models/invoice.ts\nsrc/models/refund.ts");
    agent.read("src/models/invoice.ts");
    agent.finish("unknown", "The untyped rows all come from `src/models`.");
  },
};

const PAGES = ["install", "sign-in", "orders", "refunds", "webhooks", "errors", "limits", "search", "exports", "faq"];

function tidy(agent: DemoAgent, page: string): void {
  agent.read(`docs/${page}.md`);
  agent.edit(`docs/${page}.md`, `/v1/${page}`, `/v2/${page}`);
  agent.plan({ [`Update ${page}.md`]: "done" });
}

export const withoutChecks: Scene = {
  key: "nightly-docs",
  details: { title: "Nightly docs pass", goal: "The docs describe version 2", ...harnessAt(3), repo: "docs" },
  past(agent) {
    agent.plan(Object.fromEntries(PAGES.map((page) => [`Update ${page}.md`, "todo"])));
    for (const page of PAGES.slice(0, 4)) tidy(agent, page);
  },
  async live(agent) {
    for (const page of PAGES.slice(4)) {
      await agent.work(100);
      tidy(agent, page);
    }
    await agent.finishAfterReview("Ten pages describe version 2.");
  },
};

export const idle: Scene = {
  key: "upgrade-images",
  details: { title: "Upgrade the image library", ...harnessAt(0), repo: "shop", branch: "images" },
  minutesAgo: 14,
  past(agent) {
    agent.read("package.json");
    const message = "The new version writes WebP. Shall I convert the old thumbnails too?";
    agent.say(message);
    agent.report({ type: "run.idle", reason: "needs_person", message });
  },
  async live(agent) {
    await agent.work(Number.POSITIVE_INFINITY);
    await agent.work(2);
    agent.edit("src/thumbnail.ts", "resize(width)", "resize({ width })");
    agent.check(types(), tests(214));
    await agent.finishAfterReview("The image library is upgraded.");
  },
};
