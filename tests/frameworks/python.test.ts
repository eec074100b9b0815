import fs from "node:fs";
import { expect, test } from "vitest";
import { uniqueKey } from "../support/api";
import { docBlock } from "../support/doc-block";
import { ROOT, until } from "../support/process";
import { shared as server } from "../support/shared";
import { userProject } from "../support/user-project";
import { PYTHON_CACHE } from "./cache.mjs";
import { cards, person } from "./support";

const PYTHON = `${PYTHON_CACHE}/bin/python`;
const FILES = {
  "loopwatch.py": fs.readFileSync(`${ROOT}/public/loopwatch.py`, "utf8"),
  "graphs.py": fs.readFileSync(`${import.meta.dirname}/graphs.py`, "utf8"),
};
const PRELUDE = `import asyncio, json, time
from langgraph.types import interrupt
from graphs import *
from loopwatch import *
run = Loopwatch().run()
PAY = {"messages": [("user", "Pay them")]}
def show(ending): print(json.dumps(ending.output["log"]) if ending.output else ending.kind)
`;

function python(code) {
  const key = uniqueKey();
  const project = userProject(server.url, { ...FILES, "main.py": PRELUDE + code });
  const again = () => project.start([PYTHON, "-u", "main.py"], { LOOPWATCH_RUN: key });
  return { key, project, again, ...again() };
}
const answer = (card, text) => person.decide(card.id, { outcome: "answered", answers: { answer: [text] } });

test("loopwatch.py passes mypy --strict", async () => {
  // Reading the frameworks' own types would take longer than all the other tests, which run the handler for real.
  const options = ["--strict", "--no-site-packages", "--ignore-missing-imports", "--allow-subclassing-any"];
  const { stdout } = await userProject(server.url, FILES).start([PYTHON, "-m", "mypy", ...options, "loopwatch.py"])
    .done;
  expect(stdout).toMatch(/^Success/);
});

test("the manual's code runs an approved tool once", async () => {
  const key = uniqueKey();
  const main = docBlock("own-harness.md", "LangGraph for Python").replace("release-42", key);
  const files = { ...FILES, "main.py": main, "graph.py": 'from graphs import payer\ngraph = payer("a")' };
  const { done } = userProject(server.url, files).start([PYTHON, "main.py"]);
  await person.decide((await person.asked(key)).id);
  expect(await done).toEqual({ code: 0, stdout: "paid a\nAll done\n", stderr: "" });
  const usage = { inputTokens: 200, outputTokens: 20 };
  expect(await person.run(key)).toMatchObject({ outcome: "succeeded", toolCalls: 1, usage });
});

test("under asyncio, calls answered in reverse order each get their own decision", async () => {
  const { key, done } = python(`
ending = asyncio.run(arun_graph(run, payer("a", "b", "c"), PAY))
print([message.content for message in ending.output["messages"] if getattr(message, "status", "") == "error"])`);
  const [a, b, c] = await cards(key, 3);
  await person.decide(c.id, { outcome: "approved", input: { to: "z" } });
  await person.decide(b.id, { outcome: "rejected", note: "Not b" });
  await person.decide(a.id);
  expect((await done).stdout.trim().split("\n").sort()).toEqual(["['Not b']", "paid a", "paid z"]);
  expect((await person.run(key)).toolCalls).toBe(2);
});

test("interrupts that share an id, and parallel ones of every shape, each get their own answer", async () => {
  const { key, done } = python(`
inbox = [{"action_request": {"action": "send", "args": {"to": "a"}}, "config": {"allow_accept": True}}]
show(run_graph(run, graph_of({
    "a": lambda: interrupt("A?") + interrupt("A?") + interrupt("Last?"),
    "b": lambda: interrupt({"kind": "approval", "title": "B?"})["outcome"],
    "c": lambda: interrupt(inbox)[0]["type"],
}), {"log": []}))`);
  const [a, b, c] = await cards(key, 3);
  await person.decide(c.id);
  await person.decide(b.id, { outcome: "rejected" });
  await answer(a, "x");
  await answer(await person.asked(key), "y");
  await answer(await person.asked(key), "z");
  expect(JSON.parse((await done).stdout)).toEqual(["xyz", "rejected", "accept"]);
  const visited = { visits: 1, ok: true };
  expect((await person.run(key)).graph.nodes).toMatchObject([visited, visited, visited]);
});

test("after kill -9 it finds the same request, and after a crash in the action it asks again", async () => {
  const { key, project, child, again } = python(`
def deploy():
    if interrupt({"kind": "approval", "title": "Deploy?"})["outcome"] == "approved":
        print("deployed")
        os._exit(9)
saver = FileSaver()
show(run_graph(run, graph_of({"deploy": deploy}, saver), {"log": []}, on_pending=lambda _: saver.save()))`);
  const { id } = await person.asked(key);
  await until(async () => project.read("checkpoints") && (await person.request(id)).lastPolledAt);
  child.kill("SIGKILL");
  await person.decide(id);
  expect(await again().done).toMatchObject({ code: 9, stdout: "deployed\n" });

  const { done } = again();
  const second = await person.asked(key);
  expect(second.context).toMatch(/may already have run/);
  await person.decide(second.id, { outcome: "rejected" });
  expect((await done).stdout).toBe("[null]\n");
});

test.each(["run_graph(*args)", "asyncio.run(arun_graph(*args))"])("%s uses no approval twice", async (call) => {
  const { key, done } = python(`
allows = lambda title: interrupt({"kind": "approval", "title": title})["outcome"] == "approved"
def deploy(_):
    if allows("Deploy?"): print("deployed")
def mail(_):
    if allows("Draft?") and allows("Send?"): raise OSError("broke")
builder = StateGraph(State).add_node(deploy).add_node(mail).add_edge(START, "deploy").add_edge(START, "mail")
args = run, builder.compile(InMemorySaver()), {"log": []}
for _ in range(2):
    try: print(${call}.kind)
    except OSError as error: print(error)`);
  for (const card of await cards(key, 2)) await person.decide(card.id);
  await person.decide((await cards(key, 1))[0].id);
  await person.decide((await cards(key, 1))[0].id, { outcome: "rejected" });
  expect((await done).stdout).toBe("deployed\nbroke\nfinished\n");
});

test("expiry, a breakpoint's rejection and a stop never resume the graph", async () => {
  const { key, seen, done } = python(`
show(run_graph(run, graph_of({"a": lambda: interrupt("A?")}), {"log": []}, expires_in_seconds=0.2))
show(run_graph(run, graph_of({"b": lambda: 1}, interrupt_before=["b"]), {"log": []}))
show(run_graph(run, graph_of({"c": lambda: interrupt("C?")}), {"log": []}))`);
  await until(() => seen.stdout);
  await person.decide((await person.asked(key)).id, { outcome: "rejected" });
  const last = await person.asked(key);
  await person.direct(key, "stop");
  expect((await done).stdout).toBe("unanswered\nunanswered\nstopped\n");
  expect((await person.request(last.id)).status).toBe("withdrawn");
});

test("cancelling the task withdraws its request", async () => {
  const { key, done } = python(`
async def main():
    loop = asyncio.get_running_loop()
    cancel = lambda _: loop.call_soon_threadsafe(task.cancel)
    task = asyncio.create_task(arun_graph(run, payer("a"), PAY, on_pending=cancel))
    await asyncio.wait([task])
asyncio.run(main())`);
  expect(await done).toEqual({ code: 0, stdout: "", stderr: "" });
  expect((await person.call(`requests?run=${key}`)).items).toMatchObject([{ status: "withdrawn" }]);
});

test("two tools that pause in one task are refused", async () => {
  const { done } = python(`
from langgraph.graph import MessagesState
from langgraph.prebuilt import ToolNode
from threading import Barrier
both = Barrier(2)
@tool
def ask(to: str):
    "Asks."
    both.wait()
    print(interrupt(to))
graph = StateGraph(MessagesState).add_node("tools", ToolNode([ask])).add_edge(START, "tools").compile(InMemorySaver())
try: run_graph(run, graph, {"messages": [AIMessage("", tool_calls=[{"id": to, "name": "ask", "args": {"to": to}} for to in "ab"])]})
except LoopwatchError as error: print(error.code)`);
  expect((await done).stdout).toBe("shared_interrupt\n");
});
