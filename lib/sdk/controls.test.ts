import { expect, test } from "vitest";
import { Controls } from "./controls";

function given(...kinds) {
  const receipts = [];
  const controls = new Controls((id, outcome) => receipts.push(outcome?.applied === false ? `declined ${id}` : id));
  const send = (kind) => controls.accept({ id: kind, kind, text: "a word" });
  kinds.forEach(send);
  return { controls, receipts, send };
}

test("a pause is confirmed only when the agent is held", async () => {
  const { controls, receipts, send } = given("pause");
  expect(receipts).toEqual([]);
  const step = controls.checkpoint().then(() => receipts.push("step"));
  await new Promise(setImmediate);
  expect(receipts).toEqual(["pause"]);
  send("resume");
  await step;
  expect(receipts).toEqual(["pause", "resume", "step"]);
});

test("a stop releases a paused agent", async () => {
  const { controls, send } = given("pause");
  const held = controls.checkpoint();
  send("stop");
  await held;
  expect(controls.stopped.aborted).toBe(true);
});

test("what never took effect is declined, as is an unknown kind", () => {
  const { controls, receipts } = given("steer", "pause", "x_dance");
  controls.close();
  expect(receipts).toEqual(["declined x_dance", "declined steer", "declined pause"]);
});
