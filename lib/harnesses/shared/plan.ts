// Turns the calls of each CLI's own to-do tool into `item` events.

import type { ItemState } from "@/lib/protocol/events";
import { clip } from "@/lib/text/format";
import { sha256 } from "@/lib/text/hash";
import { asObject, type JsonObject, objectsIn } from "@/lib/values/json";

/** What has been reported of a plan: each item's state, by its key. */
export type ReportedPlan = Record<string, ItemState>;
export type ItemEvent = { type: "item"; item: string; state: ItemState; title?: string };
type Call = { tool: string; input?: unknown; output?: unknown; ok?: boolean };

const MAX_LISTED = 200;
/** Each call of these gives the whole list, without ids. */
const WRITES_LIST = /^(?:todo_?write|write_todos|update_plan)$/i;
const LISTED = "todo-";
const STATES = new Map<unknown, ItemState>([
  ["pending", "todo"],
  ["in_progress", "doing"],
  ["completed", "done"],
  ["blocked", "blocked"],
  ["cancelled", "dropped"],
  ["deleted", "dropped"],
]);

export const isPlanTool = (tool: string) => WRITES_LIST.test(tool) || tool === "TaskCreate" || tool === "TaskUpdate";

const titleOf = (value: unknown) => (typeof value === "string" && value.trim() ? clip(value.trim(), 500) : undefined);

function listChanges(list: unknown, reported: ReportedPlan): ItemEvent[] {
  if (!Array.isArray(list)) return [];
  const listed = new Map<string, ItemEvent>();
  for (const entry of objectsIn(list).slice(0, MAX_LISTED)) {
    const title = titleOf(entry.content ?? entry.step ?? entry.description);
    if (!title) continue;
    let item = LISTED + sha256(title).slice(0, 12);
    // A step such as "Run the tests" may come twice.
    while (listed.has(item)) item += "+";
    listed.set(item, { type: "item", item, state: STATES.get(entry.status) ?? "todo", title });
  }
  const gone = Object.keys(reported).filter((item) => item.startsWith(LISTED) && !listed.has(item));
  const dropped = gone.map((item): ItemEvent => ({ type: "item", item, state: "dropped" }));
  return [...dropped, ...listed.values()].filter(({ item, state }) => reported[item] !== state);
}

/** A hook gives the result of a task tool as an object, and a transcript as a sentence. */
function taskChange({ tool, output }: Call, input: JsonObject, reported: ReportedPlan): ItemEvent[] {
  const result = asObject(output);
  const said = typeof output === "string" ? output : "";
  const id =
    tool === "TaskCreate" ? (asObject(result.task).id ?? /^Task #(\w+) created/.exec(said)?.[1]) : input.taskId;
  if ((typeof id !== "string" && typeof id !== "number") || result.success === false || /^Task .*not found/.test(said))
    return [];
  const item = clip(`task-${id}`, 100);
  const title = titleOf(input.subject);
  const state = STATES.get(input.status) ?? (tool === "TaskCreate" ? "todo" : reported[item]);
  return state && (title || state !== reported[item]) ? [{ type: "item", item, state, title }] : [];
}

/** The events for what a finished call changed in the plan, and the plan after them. */
export function planChanges(call: Call, reported: ReportedPlan = {}): { events: ItemEvent[]; plan: ReportedPlan } {
  if (!isPlanTool(call.tool) || call.ok === false) return { events: [], plan: reported };
  const input = asObject(call.input);
  const events = WRITES_LIST.test(call.tool)
    ? listChanges(input.todos ?? input.plan, reported)
    : taskChange(call, input, reported);
  return { events, plan: { ...reported, ...Object.fromEntries(events.map(({ item, state }) => [item, state])) } };
}
