import fc from "fast-check";
import { expect, test } from "vitest";
import { layOut, NODE_HEIGHT, WIDTH } from "./graph-layout";

function graphOf(pairs: (string | number)[][]) {
  const edges = pairs.map(([from, to]) => ({ from: `${from}`, to: `${to}`, count: 1 }));
  const names = new Set(edges.flatMap(({ from, to }) => [from, to]));
  return {
    edges,
    nodes: [...names].map((name) => ({ name, visits: 1, active: false, ms: 0, ok: null, verdictOk: null })),
  };
}

test("branches stand side by side, and only the edge that closes the loop goes back", () => {
  const { boxes, routes } = layOut(graphOf(["ab", "ac", "bd", "cd", "da"].map((pair) => [...pair])));
  expect(boxes.map(({ name, row }) => name + row)).toEqual(["a0", "b1", "c1", "d2"]);
  expect(routes.filter(({ back }) => back)).toMatchObject([{ from: "d", to: "a" }]);
});

test("any graph fits the width, with every node apart and every edge drawn", () => {
  const pairs = fc.array(fc.tuple(fc.nat(39), fc.nat(39)), { minLength: 1, maxLength: 120 });
  fc.assert(
    fc.property(pairs, (given) => {
      const graph = graphOf(given);
      const { boxes, routes, height } = layOut(graph);
      expect([boxes.length, routes.length]).toEqual([graph.nodes.length, given.length]);
      const corners = boxes.flatMap(({ x, y, width }) => [[x, y] as const, [x + width, y + NODE_HEIGHT] as const]);
      const points = [...corners, ...routes.flatMap((route) => route.points)];
      expect(points.filter(([x, y]) => !(x >= 0 && x <= WIDTH && y >= 0 && y <= height))).toEqual([]);
      const overlaps = boxes.filter((a) =>
        boxes.some((b) => a !== b && a.row === b.row && a.x <= b.x && b.x < a.x + a.width),
      );
      expect(overlaps).toEqual([]);
    }),
    { seed: 1 },
  );
});
