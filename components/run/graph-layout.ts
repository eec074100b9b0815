import type { Graph } from "@/lib/protocol/runs";

// A layout of fixed width. General graph layouts grow sideways, and scaled to a phone their labels are too small.
export const WIDTH = 330;
export const NODE_HEIGHT = 72;
const GAP = { x: 8, y: 36 };
const PER_ROW = 3;
const WIDEST = 190;
const LANE = 18;
const MOST_LANES = 3;

type Edge = Graph["edges"][number];
type Point = [x: number, y: number];

export interface Box {
  name: string;
  row: number;
  x: number;
  y: number;
  width: number;
}

export interface Route extends Edge {
  back: boolean;
  points: Point[];
  label: Point;
}

/** Nodes in topological order, ignoring the edges that close a cycle. */
function orderOf({ nodes, edges }: Graph): string[] {
  const seen = new Set<string>();
  const done: string[] = [];
  function visit(name: string): void {
    if (seen.has(name)) return;
    seen.add(name);
    for (const { from, to } of edges) if (from === name) visit(to);
    done.unshift(name);
  }
  const isEntry = (name: string) => !edges.some(({ from, to }) => to === name && from !== name);
  const names = nodes.map(({ name }) => name);
  for (const name of [...names.filter(isEntry), ...names]) visit(name);
  return done;
}

/** Each node is below all that lead to it. Nodes at the same depth are branches, and stand side by side. */
function rowsOf(graph: Graph): string[][] {
  const depths = new Map<string, number>();
  for (const name of orderOf(graph)) {
    const above = graph.edges.filter(({ to }) => to === name).map(({ from }) => depths.get(from) ?? -1);
    depths.set(name, Math.max(-1, ...above) + 1);
  }
  const levels: string[][] = [];
  for (const { name } of graph.nodes) {
    const depth = depths.get(name) ?? 0;
    levels[depth] = [...(levels[depth] ?? []), name];
  }
  return levels.flatMap((level) => {
    const each = Math.ceil(level.length / Math.ceil(level.length / PER_ROW));
    return Array.from({ length: Math.ceil(level.length / each) }, (_, at) => level.slice(at * each, (at + 1) * each));
  });
}

/** Gives each edge a lane beside the nodes. Short ones go inside, and two share a lane if they do not meet. */
function lanesOf(edges: Edge[], rowOf: (name: string) => number): Map<Edge, number> {
  const spans = edges.map((edge) => {
    const ends = [rowOf(edge.from), rowOf(edge.to)];
    return { edge, top: Math.min(...ends), bottom: Math.max(...ends), lane: -1 };
  });
  for (const span of spans.sort((a, b) => a.bottom - a.top - (b.bottom - b.top))) {
    const taken = spans.filter(({ top, bottom }) => top <= span.bottom && span.top <= bottom).map(({ lane }) => lane);
    do span.lane += 1;
    while (taken.includes(span.lane));
  }
  return new Map(spans.map(({ edge, lane }) => [edge, lane % MOST_LANES]));
}

export function layOut(graph: Graph): { boxes: Box[]; routes: Route[]; height: number } {
  const rows = rowsOf(graph);
  const rowOf = (name: string) => rows.findIndex((row) => row.includes(name));
  const drop = ({ from, to }: Edge) => rowOf(to) - rowOf(from);
  // Edges that skip a row go down the left, and those that go back go up the right.
  const [left, right] = [
    lanesOf(
      graph.edges.filter((edge) => drop(edge) > 1),
      rowOf,
    ),
    lanesOf(
      graph.edges.filter((edge) => drop(edge) < 1),
      rowOf,
    ),
  ];
  const margin = (lanes: Map<Edge, number>) => (lanes.size > 0 ? (Math.max(...lanes.values()) + 1) * LANE + 14 : 2);
  const room = WIDTH - margin(left) - margin(right);
  const widthIn = (row: string[]) => Math.min(WIDEST, (room + GAP.x) / row.length - GAP.x);
  const spanOf = (row: string[]) => (widthIn(row) + GAP.x) * row.length - GAP.x;
  const middle = margin(left) + room / 2;
  const half = Math.max(...rows.map(spanOf)) / 2;
  const pad = GAP.y / 3;

  const boxes = rows.flatMap((names, row) =>
    names.map((name, at): Box => {
      const width = widthIn(names);
      const x = middle - spanOf(names) / 2 + at * (width + GAP.x);
      return { name, row, width, x, y: pad + row * (NODE_HEIGHT + GAP.y) };
    }),
  );

  /** From a node out to a lane: straight from its side if nothing stands between, else through the gap beside its row. */
  function exit(box: Box, lane: number, side: -1 | 1, through: "top" | "bottom"): Point[] {
    const outermost = rows[box.row]?.at(side < 0 ? 0 : -1) === box.name;
    const edge = side < 0 ? box.x : box.x + box.width;
    if (outermost) {
      const y = box.y + NODE_HEIGHT * (through === "top" ? 0.25 : 0.75);
      return [
        [edge, y],
        [lane, y],
      ];
    }
    const [x, y] = [edge - side * 12, through === "top" ? box.y : box.y + NODE_HEIGHT];
    const gap = y + (through === "top" ? -pad + 1 : pad - 4);
    return [
      [x, y],
      [x, gap],
      [lane, gap],
    ];
  }

  const routes = graph.edges.flatMap((edge): Route[] => {
    const [from, to] = [edge.from, edge.to].map((name) => boxes.find((box) => box.name === name));
    if (!from || !to) return [];
    const back = drop(edge) < 1;
    if (drop(edge) === 1) {
      // Each end is offset toward the other node, so that a node's edges do not all meet at one point.
      const [a, b] = [from.x + from.width / 2, to.x + to.width / 2];
      const lean = (box: Box, x: number) => Math.min(Math.max(x, box.x + box.width * 0.15), box.x + box.width * 0.85);
      const [start, end] =
        from.width >= to.width ? [lean(from, b), lean(to, lean(from, b))] : [lean(from, lean(to, a)), lean(to, a)];
      const points: Point[] = [
        [start, from.y + NODE_HEIGHT],
        [end, to.y],
      ];
      return [{ ...edge, back, points, label: [start + (end - start) * 0.42, to.y - GAP.y * 0.58] }];
    }
    const side = back ? 1 : -1;
    const lane = middle + side * (half + 2 + (((back ? right : left).get(edge) ?? 0) + 1) * LANE);
    const out = exit(from, lane, side, back ? "top" : "bottom");
    const into = exit(to, lane, side, back ? "bottom" : "top").reverse();
    const y = ((out.at(-1)?.[1] ?? 0) + (into[0]?.[1] ?? 0)) / 2;
    return [{ ...edge, back, points: [...out, ...into], label: [lane, y] }];
  });
  return { boxes, routes, height: rows.length * (NODE_HEIGHT + GAP.y) - GAP.y + 2 * pad };
}
