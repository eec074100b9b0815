import { expect, test } from "vitest";
import { REPLAY_START, replay } from "@/lib/core/fold/replay";
import { presentNodes } from "./graph";

const enter = (node: string) => ({ type: "node.started", node });
const leave = (node: string) => ({ type: "node.finished", node });
const both = [enter("api"), enter("web")];
const failure = {
  type: "tool.finished",
  tool: "Bash",
  input: { command: "make" },
  output: "Error: no rule",
  ok: false,
};
const failing = (node?: string) => Array(7).fill({ ...failure, node });
const rejection = { type: "verdict", ok: false, checks: [{ name: "tests", ok: false, failing: ["a"] }] };
const call = { type: "tool.started", call: "c1", tool: "Bash", input: { command: "git push" }, node: "web" };
const after = (minutes: number) => REPLAY_START + minutes * 60_000;
const asks = { note: { type: "request.opened", request: "r", blocking: true }, at: after(2) };
const quietUntil = (minutes: number) => ({ note: { type: "clock", quietFrom: 0 }, at: after(minutes) });

function nodesOf(log, pending = [], children = []) {
  const members = children.map((child) => ({ run: replay(child).run, depth: 0 }));
  const blocking = pending.map((request) => ({ blocking: true, ...request }));
  return presentNodes(replay(log).run, blocking, { members, total: members.length });
}

test.each([
  ["one fails again and again", [...both, ...failing("api")], [], "stuck active"],
  ["one is rejected again and again", [...both, ...Array(6).fill({ ...rejection, node: "web" })], [], "active stuck"],
  ["the failures name no node", [...both, ...failing()], [], "active active"],
  ["they name none, and one node has ended since", [...both, ...failing(), leave("api")], [], "done active"],
  ["they name none, and only one node ran", [enter("api"), ...failing(), enter("web")], [], "stuck active"],
  ["the one that failed has ended", [...both, ...failing("api"), leave("api")], [], "done active"],
  ["one's call hangs", [...both, call, quietUntil(60)], [], "active stuck"],
  ["the whole run is silent", [...both, { ...failure, node: "api" }, quietUntil(60)], [], "stuck stuck"],
  ["a request names its node", [...both, asks], [{ node: "api" }], "waiting active"],
  ["a request names its call", [...both, call, asks], [{ call: "c1" }], "active waiting"],
  ["a request names neither", [...both, asks], [{}], "active active"],
  ["the only active node asks", [...both, leave("api"), asks], [{}], "done waiting"],
  ["one is stuck while the other asks", [...both, ...failing("api"), asks], [{ node: "web" }], "stuck waiting"],
])("two parallel nodes, when %s", (_name, log, pending, statuses) => {
  expect(nodesOf(log, pending).map(({ status }) => status)).toEqual(statuses.split(" "));
});

test.each([
  ["names it", { node: "web", at: after(1) }, "active stuck"],
  ["has its name as a title", { title: "web", at: after(1) }, "active stuck"],
  ["started while it alone was active", { at: after(0) + 1 }, "stuck active"],
  ["could be either's", { at: after(1) }, "active active"],
])("a stuck child's node, when the child %s", (_name, started, statuses) => {
  const child = [{ type: "run.started", ...started }, ...failing(), { ...failure, at: after(9) }];
  const nodes = nodesOf(both, [], [child]);
  expect(nodes.map(({ status }) => status)).toEqual(statuses.split(" "));
  expect(nodes.map(({ ms }) => ms > 8 * 60_000)).toEqual(nodes.map(({ status }) => status === "stuck"));
});
