import { expect, test } from "vitest";
import { replay } from "@/lib/core/fold/replay";
import { EventBuilder } from "./transcripts/event-builder";

function imported(...calls: [tool: string, input: unknown, output?: unknown, ok?: boolean][]) {
  const builder = new EventBuilder();
  builder.beginRun("run", {});
  for (const [index, [tool, input, output, ok]] of calls.entries()) {
    builder.startTool(`c${index}`, tool, input);
    builder.finishTool(`c${index}`, { output, ok });
  }
  const events = builder.take(true);
  const items = events.filter(({ type }) => type === "item");
  return { run: replay(events).run, said: items.map(({ state, title }) => `${state} ${title ?? ""}`.trim()) };
}

test.each([
  ["TodoWrite", "todos", "content"],
  ["todowrite", "todos", "content"],
  ["update_plan", "plan", "step"],
  ["write_todos", "todos", "description"],
])("%s gives only what changed, and drops what is gone", (tool, list, field) => {
  const write = (...steps: string[][]) => ({ [list]: steps.map(([title, status]) => ({ [field]: title, status })) });
  const { run, said } = imported(
    [tool, write(["Read", "in_progress"], ["Test", "pending"], ["Test", "pending"], ["Ship", "pending"])],
    [tool, write(), "Refused", false],
    [tool, { [list]: "not a list" }],
    [tool, write(["Read", "completed"], ["Test", "in_progress"], ["Test", "pending"])],
  );
  expect(said).toEqual(["doing Read", "todo Test", "todo Test", "todo Ship", "dropped", "done Read", "doing Test"]);
  expect(run).toMatchObject({ plan: { done: 1, total: 3, blocked: 0 }, currentItem: "Test", verified: false });
});

test("tasks are followed by the ids in their results", () => {
  const { run, said } = imported(
    ["TaskCreate", { subject: "Read" }, "Task #1 created successfully: Read"],
    ["TaskCreate", { subject: "Ship" }, { task: { id: "2" } }],
    ["TaskUpdate", { taskId: "1", status: "in_progress" }],
    ["TaskUpdate", { taskId: "1", owner: "someone" }],
    ["TaskUpdate", { taskId: "9", status: "completed" }, { success: false }],
    ["TaskUpdate", { taskId: "2", status: "deleted" }],
  );
  expect(said).toEqual(["todo Read", "todo Ship", "doing", "dropped"]);
  expect(run).toMatchObject({ plan: { done: 0, total: 1 }, currentItem: "Read" });
});
