import fs from "node:fs";
import { expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { docBlock } from "../support/doc-block";
import { ROOT } from "../support/process";
import { person, projectWithFrameworks } from "./support";

const GRAPH = `
import { MemorySaver } from "@langchain/langgraph";
import { createAgent, FakeToolCallingModel, humanInTheLoopMiddleware, tool } from "langchain";
import { z } from "zod";
export const graph = createAgent({
  model: new FakeToolCallingModel({ toolCalls: [[{ id: "1", name: "ship", args: {} }], []] }),
  tools: [tool(() => { console.log("It ran"); return "ok"; }, { name: "ship", description: "Ships", schema: z.object({}) })],
  middleware: [humanInTheLoopMiddleware({ interruptOn: { ship: true } })],
  checkpointer: new MemorySaver(),
});`;

const RUNNER = `
import { FunctionTool, InMemoryRunner, LlmAgent } from "@google/adk";
import { ScriptedLlm } from "./scripted-adk.mjs";
const execute = () => { console.log("It ran"); return {}; };
const tools = [new FunctionTool({ name: "refund", description: "Refunds", requireConfirmation: true, execute })];
const model = new ScriptedLlm([{ functionCall: { name: "refund", args: {} } }], [{ text: "Refunded" }]);
export const runner = new InMemoryRunner({ agent: new LlmAgent({ name: "support", model, tools }) });`;

const TSC = [process.execPath, `${ROOT}/node_modules/typescript/bin/tsc`, "--strict", "--skipLibCheck", "--allowJs"];

test.each([
  ["LangGraph", "release-42", { "graph.ts": GRAPH }],
  ["Google ADK", "refund-7", { "runner.ts": RUNNER }],
])("the manual's code for %s compiles against the framework's types, runs and exits", async (heading, key, files) => {
  const project = projectWithFrameworks({
    ...files,
    "main.ts": docBlock("own-harness.md", heading),
    "scripted-adk.mjs": fs.readFileSync(`${import.meta.dirname}/scripted-adk.mjs`, "utf8"),
  });
  const compiled = await project.start([...TSC, "--module", "nodenext", "--outDir", "out", "main.ts"]).done;
  expect(compiled).toMatchObject({ code: 0, stdout: "" });
  const { done } = project.start([process.execPath, "out/main.js"]);
  await person.decide((await person.asked(key)).id);
  const { code, stdout } = await done;
  expect([code, stdout.match(/It ran/g)]).toEqual([0, ["It ran"]]);
  expect((await person.run(key)).outcome).toBe("succeeded");
});

test("the adapters load with require, and without their frameworks", async () => {
  const script = `console.log(typeof require("loopwatch/langgraph").runGraph, typeof require("loopwatch/adk").runAgent)`;
  const { stdout } = await projectWithFrameworks({ "main.cjs": script }).start([process.execPath, "main.cjs"]).done;
  expect(stdout).toBe("function function\n");
});

function startExample() {
  const folder = `${ROOT}/examples/langgraph`;
  const names = fs.readdirSync(folder).filter((name) => name.endsWith(".mjs"));
  const files = Object.fromEntries(names.map((name) => [name, fs.readFileSync(`${folder}/${name}`, "utf8")]));
  const key = uniqueKey();
  return { key, ...projectWithFrameworks(files).start([process.execPath, "review-loop.mjs"], { LOOPWATCH_RUN: key }) };
}

test("the example escalates after 3 failed attempts, and passes with a hint", async () => {
  const { key, done } = startExample();
  const escalation = await person.asked(key);
  expect((await person.verdicts(key)).map(({ ok }) => ok)).toEqual([false, false, false]);
  await person.decide(escalation.id, { outcome: "answered", answers: { hint: ["Strip the accents first"] } });
  await person.decide((await person.asked(key)).id);
  expect(await done).toMatchObject({ code: 0, stdout: expect.stringContaining("The run succeeded") });

  const run = await person.run(key);
  expect(run).toMatchObject({ outcome: "succeeded", verified: true });
  expect(run.graph.edges).toContainEqual({ from: "verify", to: "implement", count: 2 });
  expect(run.graph.edges).toContainEqual({ from: "implement", to: "verify", count: 4 });
});

test("the example gives up when told to", async () => {
  const { key, done } = startExample();
  await person.decide((await person.asked(key)).id, { outcome: "answered", answers: { hint: ["Give up"] } });
  await done;
  expect(await person.run(key)).toMatchObject({ outcome: "gave_up", verified: false });
});
