import { expect, test } from "vitest";
import { facts, ofType, readerFor } from "../shared/transcripts/example";
import { atifRecords } from "./fixtures";
import { format } from "./transcript";

const read = readerFor(format);

const [first] = atifRecords("s");

test("a continuation joins its run, after the first part and without the copied steps", () => {
  const steps = [...first.steps.map((step) => ({ ...step, is_copied_context: true })), first.steps[2]];
  const agent = { ...first.agent, extra: { continuation_index: 1 } };
  const [before, after] = [read([first]), read([{ ...first, session_id: "s-cont-1", agent, steps }])];
  expect(ofType(after, "usage")).toMatchObject([{ run: "s", inputTokens: 200 }]);
  expect(after[0].seq).toBeGreaterThan(before.at(-1).seq);
});

test("trajectories that share a placeholder for a session id stay apart", () => {
  const key = (message) => read([{ ...first, session_id: "UNKNOWN", steps: [{ source: "user", message }] }])[0].run;
  expect(key("One task")).not.toBe(key("Another"));
});

test("an embedded subagent is a child, even under its parent's session id", () => {
  const events = read([{ ...first, subagent_trajectories: [{ ...first, trajectory_id: "helper" }] }]);
  expect(facts(events, "helper").parent).toBe("s");
});
