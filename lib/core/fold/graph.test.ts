import { expect, test } from "vitest";
import { replay } from "./replay";

const visit = (node: string, ...inside: object[]) => [
  { type: "node.started", node },
  ...inside.map((event) => ({ ...event, node })),
  { type: "node.finished", node },
];
const rejection = (failed: number, subject?: string) => ({
  type: "verdict",
  ok: false,
  subject,
  checks: [{ name: "review", ok: false, failed }],
});
const search = (n: number) => ({
  type: "tool.finished",
  tool: "search",
  input: `topic ${"x".repeat(n)}`,
  output: `found ${"y".repeat(n)}`,
  ok: true,
});
const rounds = (count: number, round: (n: number) => object[]) =>
  Array.from({ length: count }, (_, n) => round(n)).flat();
const edges = (log) => replay(log).run.graph.edges.map(({ from, to, count }) => `${from}>${to} ${count}`);

test("edges are counted, with a declared one that was never taken", () => {
  const graph = { nodes: ["plan", { id: "make" }], edges: [{ from: "plan", to: "make" }, ["make", "ship"]] };
  const log = [
    { type: "run.started", graph },
    ...visit("plan"),
    ...visit("make"),
    ...visit("plan"),
    { type: "node.started", node: "make" },
  ];
  expect(edges(log)).toEqual(["plan>make 2", "make>ship 0", "make>plan 1"]);
  expect(replay(log).run.graph.nodes).toMatchObject([
    { name: "plan", visits: 2, active: false, ms: 10_000 },
    { name: "make", visits: 2, active: true },
    { name: "ship", visits: 0 },
  ]);
});

test("parallel branches fan out and in", () => {
  const [a, b] = [visit("a"), visit("b")];
  expect(edges([...visit("plan"), a[0], b[0], a[1], b[1], ...visit("join")])).toEqual([
    "plan>a 1",
    "plan>b 1",
    "a>join 1",
    "b>join 1",
  ]);
});

test("a harness that only names the node on its events gets a graph too", () => {
  const says = (node: string) => ({ type: "message", text: "…", node });
  expect(edges(["coder", "coder", "critic", "coder"].map(says))).toEqual(["coder>critic 1", "critic>coder 1"]);
  expect(replay([{ type: "heartbeat" }]).run.graph).toBeNull();
});

test.each([
  ["the same rejection four times", rounds(4, () => [...visit("make"), ...visit("review", rejection(2))]), "stuck"],
  ["three times", rounds(3, () => [...visit("make"), ...visit("review", rejection(2))]), "warning"],
  ["talk with no tool or verdict", rounds(5, () => [...visit("make"), ...visit("review")]), "warning"],
  ["rejections that shrink", rounds(6, (n) => [...visit("make"), ...visit("review", rejection(9 - n))]), undefined],
  [
    "rejections of different subjects",
    rounds(6, (n) => [...visit("make"), ...visit("review", rejection(1, `s${n}`))]),
    undefined,
  ],
  ["a model and its tools", rounds(30, (n) => [...visit("agent"), ...visit("tools", search(n))]), undefined],
  [
    "a pass at last",
    [
      ...rounds(5, () => [...visit("make"), ...visit("review", rejection(2))]),
      ...visit("review", { type: "verdict", ok: true }),
    ],
    undefined,
  ],
])("bouncing, given %s", (_name, log, level) => {
  const finding = replay(log).findings.find(({ reason, open }) => reason === "bouncing" && open);
  expect(finding?.level).toBe(level);
  if (finding) expect(finding.summary).toContain("`make` and `review`");
});
