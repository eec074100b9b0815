import type { EventOf } from "@/lib/protocol/events";
import { isObject } from "@/lib/protocol/json";
import type { Graph, Verdict } from "@/lib/protocol/runs";
import { clip } from "@/lib/protocol/text";
import { type Bounce, noteHandover, noteJudgement } from "./detectors/bouncing";
import type { Moment } from "./signal";

const MAX_NODES = 40;
const MAX_EDGES = 120;

interface Node {
  name: string;
  visits: number;
  ms: number;
  /** Visits under way, and since when the node has had any. */
  running: number;
  since: number;
  /** It never said that it started, so it ends when another node speaks. */
  implied: boolean;
  ok: boolean | null;
  verdictOk: boolean | null;
  verdictId?: string;
}

export interface GraphMemory {
  nodes: Node[];
  edges: { from: string; to: string; count: number; declared: boolean }[];
  /** The nodes that the next one to start takes over from, and whether one already has. */
  handing: string[];
  taken: boolean;
  bounce: Bounce | null;
}

export const newGraphMemory = (): GraphMemory => ({ nodes: [], edges: [], handing: [], taken: false, bounce: null });

function nodeNamed(graph: GraphMemory, name: string): Node | undefined {
  const known = graph.nodes.find((node) => node.name === name);
  if (known || graph.nodes.length === MAX_NODES) return known;
  const node = { name, visits: 0, ms: 0, running: 0, since: 0, implied: false, ok: null, verdictOk: null };
  graph.nodes.push(node);
  return node;
}

function edgeBetween(graph: GraphMemory, from: string, to: string) {
  const known = graph.edges.find((edge) => edge.from === from && edge.to === to);
  if (known || graph.edges.length === MAX_EDGES || !nodeNamed(graph, from) || !nodeNamed(graph, to)) return known;
  const edge = { from, to, count: 0, declared: false };
  graph.edges.push(edge);
  return edge;
}

function nameIn(value: unknown): string | undefined {
  const name = isObject(value) ? (value.id ?? value.name) : value;
  return typeof name === "string" && name ? clip(name, 200) : undefined;
}

/** Nodes are names or `{id}`; edges are `{from, to}`, `{source, target}` or pairs. */
export function declareGraph(graph: GraphMemory, declared: NonNullable<EventOf<"run.started">["graph"]>): void {
  for (const name of (declared.nodes ?? []).map(nameIn)) if (name) nodeNamed(graph, name);
  for (const given of declared.edges ?? []) {
    const ends = isObject(given) ? [given.from ?? given.source, given.to ?? given.target] : given;
    const [from, to] = Array.isArray(ends) ? ends.map(nameIn) : [];
    const edge = from && to ? edgeBetween(graph, from, to) : undefined;
    if (edge) edge.declared = true;
  }
}

function leave(graph: GraphMemory, node: Node, at: number): void {
  node.running -= 1;
  if (node.running === 0) node.ms += Math.round(at - node.since);
  if (graph.taken) graph.handing = [];
  graph.taken = false;
  if (!graph.handing.includes(node.name)) graph.handing.push(node.name);
}

/** Nodes that start with no finish between them are parallel branches, and take over from the same nodes. */
function takeOver(graph: GraphMemory, to: string, moment: Moment): void {
  const drawn = graph.edges.filter((edge) => edge.declared && edge.to === to).map(({ from }) => from);
  const fitting = graph.handing.filter((from) => drawn.includes(from));
  const sources = fitting.length > 0 ? fitting : graph.handing;
  for (const from of sources) {
    const edge = edgeBetween(graph, from, to);
    if (edge) edge.count += 1;
  }
  graph.taken = true;
  graph.bounce = noteHandover(graph.bounce, sources, to, moment);
}

export function enterNode(graph: GraphMemory, name: string, moment: Moment, implied = false): void {
  const node = nodeNamed(graph, name);
  if (!node) return;
  if (node.running > 0 && node.implied) {
    node.implied = implied;
    return;
  }
  for (const other of graph.nodes) if (other.implied && other.running > 0) leave(graph, other, moment.at);
  takeOver(graph, name, moment);
  if (node.running === 0) node.since = moment.at;
  Object.assign(node, { visits: node.visits + 1, running: node.running + 1, implied, ok: null });
}

/** For a harness that only names the node on its events. */
export function touchNode(graph: GraphMemory, name: string, moment: Moment): void {
  const node = graph.nodes.find((known) => known.name === name);
  if (!node || node.visits === 0 || (node.implied && node.running === 0)) enterNode(graph, name, moment, true);
}

export function finishNode(graph: GraphMemory, name: string, ok: boolean | undefined, moment: Moment): void {
  if (!graph.nodes.some((known) => known.name === name && known.running > 0)) enterNode(graph, name, moment, true);
  const node = graph.nodes.find((known) => known.name === name);
  if (!node) return;
  leave(graph, node, moment.at);
  node.ok = ok ?? null;
  if (ok === false && graph.bounce) graph.bounce.rejected = true;
}

export function leaveAllNodes(graph: GraphMemory, at: number): void {
  for (const node of graph.nodes) while (node.running > 0) leave(graph, node, at);
  Object.assign(graph, { handing: [], bounce: null });
}

export function judgeNode(graph: GraphMemory, verdict: Verdict): void {
  const node = graph.nodes.find(({ name }) => name === verdict.node);
  const provesNothing = verdict.ok && verdict.checks.some(({ empty }) => empty);
  if (node) Object.assign(node, { verdictOk: provesNothing ? null : verdict.ok, verdictId: verdict.id });
  graph.bounce = noteJudgement(graph.bounce, verdict);
}

export function graphOf(graph: GraphMemory, latest: number): Graph | null {
  if (graph.nodes.length === 0) return null;
  return {
    nodes: graph.nodes.map(({ name, visits, ms, running, since, ok, verdictOk }) => ({
      name,
      visits,
      active: running > 0,
      ms: ms + (running > 0 ? Math.max(0, Math.round(latest - since)) : 0),
      ok,
      verdictOk,
    })),
    edges: graph.edges.map(({ from, to, count }) => ({ from, to, count })),
  };
}
