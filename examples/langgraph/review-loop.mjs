// plan → implement → verify → review, with a back edge from verify, and a person after 3 failed attempts.
import { Annotation, END, interrupt, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { runGraph } from "loopwatch/langgraph";
import { Loopwatch } from "loopwatch/sdk";
import { check } from "./check.mjs";
import { writeCode, writePlan } from "./scripted-agent.mjs";

const ATTEMPTS = 3;
const GIVE_UP = "Give up";

const loopwatch = new Loopwatch();
const task = "turn a title into a URL slug";
const run = loopwatch.run().start({ title: "Write slug()", goal: `A function that can ${task}`, unattended: true });

const State = Annotation.Root({
  steps: Annotation(),
  code: Annotation(),
  tests: Annotation(),
  attempt: Annotation(),
  hint: Annotation(),
  outcome: Annotation(),
});

function plan() {
  const steps = writePlan(task);
  run.report({ type: "message", node: "plan", text: steps });
  return { steps, attempt: 0 };
}

function implement(state) {
  run.report({ type: "iteration.started" });
  const code = writeCode(state);
  run.report({
    type: "tool.finished",
    node: "implement",
    tool: "Write",
    input: { path: "slug.mjs", content: code },
    ok: true,
  });
  return { code, attempt: state.attempt + 1 };
}

async function verify({ code }) {
  const tests = await check(code);
  run.report({ type: "verdict", node: "verify", ok: tests.ok, checks: [tests] });
  return { tests };
}

// A node runs again from its top when it is resumed, so these two do nothing before they ask.
function escalate({ tests }) {
  const answer = interrupt({
    kind: "question",
    title: `The tests still fail after ${ATTEMPTS} attempts. What now?`,
    context: `\`\`\`\n${tests.output}\n\`\`\``,
    questions: [
      {
        id: "hint",
        text: "Give a hint, or end the run.",
        options: [{ label: "Strip the accents first", recommended: true }, { label: GIVE_UP }],
      },
    ],
  });
  const hint = answer.answers?.hint[0] ?? GIVE_UP;
  return hint === GIVE_UP ? { outcome: "gave_up" } : { hint, attempt: 0 };
}

function review({ code }) {
  const answer = interrupt({ kind: "approval", title: "Accept slug()?", context: `\`\`\`js\n${code}\`\`\`` });
  if (answer.outcome === "approved") return { outcome: "succeeded" };
  return answer.note ? { hint: answer.note, attempt: 0 } : { outcome: "gave_up" };
}

const afterVerify = ({ tests, attempt }) => (tests.ok ? "review" : attempt < ATTEMPTS ? "implement" : "escalate");
const afterPerson = ({ outcome }) => (outcome ? END : "implement");

const graph = new StateGraph(State)
  .addNode({ plan, implement, verify, escalate, review })
  .addEdge(START, "plan")
  .addEdge("plan", "implement")
  .addEdge("implement", "verify")
  .addConditionalEdges("verify", afterVerify, ["review", "implement", "escalate"])
  .addConditionalEdges("escalate", afterPerson, ["implement", END])
  .addConditionalEdges("review", afterPerson, ["implement", END])
  .compile({ checkpointer: new MemorySaver() });

const interrupted = new AbortController();
process.once("SIGINT", () => interrupted.abort());

const ending = await runGraph(
  run,
  graph,
  {},
  { signal: interrupted.signal },
  { outcome: (state) => state.outcome, onPending: ({ title, url }) => console.log(`${title} ${url}`) },
);
await loopwatch.close();
console.log(
  `The run ${ending.kind === "finished" ? ending.output.outcome.replace("_", " ") : "was cut short"}: ${run.url}`,
);
